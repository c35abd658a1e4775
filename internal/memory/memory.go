// Package memory tunes the Go runtime for reading a whole model. It gains 20 to 50 % of a check, and changes no result.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Reading a model makes twice as much garbage as it keeps, so a collector that starts small runs dozens of times.
// A collection costs as much as what it keeps. So the first comes early, and frees enough for a model of a few hundred
// nodes. The second waits until a large one is parsed, and the third leaves room to resolve that.
const (
	firstHeap     = 32 << 20
	secondHeap    = 275 << 20
	thirdPercent  = 300
	steadyPercent = 130
)

// softLimit makes the collector keep up with a model that nears its own limit on memory.
const softLimit = 2200 << 20

// Tune puts off the first collections. GOGC and GOMEMLIMIT, if they are set, have the last word.
func Tune() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
	if os.Getenv("GOGC") == "" {
		schedule(percentFor(firstHeap), percentFor(secondHeap), percent(thirdPercent), percent(steadyPercent))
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

// schedule uses each setting for one collection, and the last one from then on.
func schedule(settings ...func() int) {
	debug.SetGCPercent(settings[0]())
	if len(settings) > 1 {
		// A large object is swept first after a collection, and a cleanup would wait for the rest.
		runtime.SetFinalizer(new([8 << 10]*byte), func(*[8 << 10]*byte) { schedule(settings[1:]...) })
	}
}

func percent(growth int) func() int { return func() int { return growth } }

// percentFor lets the heap grow to a size. The runtime takes its percentage of what the last collection kept, or of 4 MiB.
func percentFor(heap int) func() int {
	return func() int {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		live := max(int(sample[0].Value.Uint64()), 4<<20)
		return max(heap/(live/100)-100, steadyPercent)
	}
}
