// Package memory tunes the Go runtime for reading a whole model. It gains 20 to 50 % of a check, and changes no result.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"
)

// A stage says when the next collection comes: once the heap has grown by some percent, or is at a limit.
type stage struct {
	percent int
	limit   int64
}

// Reading a model makes twice as much garbage as it keeps, so a collector that starts small runs dozens of times.
// A collection costs as much as what it keeps. So the first comes early, and frees enough for a model of a few hundred
// nodes. The second waits until a large one is parsed, and the third until that is checked, which makes little garbage.
var loading = []stage{{1000, softLimit}, {-1, 340 << 20}, {300, softLimit}}

// softLimit makes the collector keep up with a model that nears its own limit on memory.
const softLimit = 2200 << 20

// Tune puts off the first collections, unless GOGC or GOMEMLIMIT is set.
func Tune() { tune(100) }

// TuneForCommand is Tune with huge pages for a large model.
func TuneForCommand() {
	useHugePages(4)
	Tune()
}

// TuneForServer is Tune for a process that has pauses. A collection slows the edits that it meets to a third of their
// speed, so the heap may grow far while the user types, and is collected in the next pause.
// Call the returned function after each piece of work.
func TuneForServer() (afterWork func()) {
	// The first use of a huge page can take milliseconds, so there are no more than loading will use.
	useHugePages(1)
	tune(300)
	const pause = 400 * time.Millisecond
	timer := time.AfterFunc(pause, collectIfGrown)
	timer.Stop()
	return func() { timer.Reset(pause) }
}

func collectIfGrown() {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sizes)
	if live, all := sizes[0].Value.Uint64(), sizes[1].Value.Uint64(); all > live+live/2 {
		runtime.GC()
	}
}

func tune(steadyPercent int) {
	switch {
	case os.Getenv("GOMEMLIMIT") != "":
	case os.Getenv("GOGC") != "":
		debug.SetMemoryLimit(softLimit)
	default:
		enter(append(slices.Clone(loading), stage{steadyPercent, softLimit}))
	}
}

// enter uses each stage for one collection, and the last one from then on.
func enter(stages []stage) {
	debug.SetGCPercent(stages[0].percent)
	debug.SetMemoryLimit(stages[0].limit)
	if len(stages) > 1 {
		// A large object is swept first after a collection, and a cleanup would wait for the rest.
		runtime.SetFinalizer(new([8 << 10]*byte), func(*[8 << 10]*byte) { enter(stages[1:]) })
	}
}
