// Package memory tunes the Go runtime for reading a whole model. It gains 20 to 50 % of a check, and changes no result.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
)

// A stage says when the next collection comes: once the heap has grown by some percent, or is at a limit.
type stage struct {
	percent int
	limit   int64
}

// Reading a model makes twice as much garbage as it keeps, so a collector that starts small runs dozens of times.
// A collection costs as much as what it keeps. So the first comes early, and frees enough for a model of a few hundred
// nodes. The second waits until a large one is parsed, and the third leaves room to resolve that.
var stages = []stage{
	{700, softLimit},
	{-1, 300 << 20},
	{400, 395 << 20},
	{130, softLimit},
}

// softLimit makes the collector keep up with a model that nears its own limit on memory.
const softLimit = 2200 << 20

// Tune puts off the first collections, unless GOGC or GOMEMLIMIT is set.
func Tune() {
	switch {
	case os.Getenv("GOMEMLIMIT") != "":
	case os.Getenv("GOGC") != "":
		debug.SetMemoryLimit(softLimit)
	default:
		enter(stages)
	}
}

// TuneForCommand is Tune with huge pages for a large model.
func TuneForCommand() {
	useHugePages(4)
	Tune()
}

// TuneForServer has no more huge pages than loading will use, since the first use of one can take milliseconds.
func TuneForServer() {
	useHugePages(1)
	Tune()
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
