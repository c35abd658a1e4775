// Package memory tunes the Go runtime for reading a whole model. It gains 20 to 50 % of a check, and changes no result.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Reading a model makes twice as much garbage as it keeps, so a collector that starts small runs dozens of times.
	// It waits instead for firstHeap and, if that was not enough, for secondHeap.
	firstHeap    = 112 << 20
	secondHeap   = 340 << 20
	laterPercent = 130
	// softLimit makes the collector keep up with a model that nears its own limit on memory.
	softLimit = 2200 << 20

	piece = 96 << 20
)

// Tune puts off the first collections. GOGC and GOMEMLIMIT, if they are set, have the last word.
func Tune() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
	if os.Getenv("GOGC") == "" {
		collectAt(firstHeap, secondHeap)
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

// collectAt puts off each of the next collections until the heap has the given size.
func collectAt(heaps ...int) {
	if len(heaps) == 0 {
		debug.SetGCPercent(laterPercent)
		return
	}
	// The runtime takes its percentage of what the last collection kept, or of 4 MiB.
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int(sample[0].Value.Uint64()), 4<<20)
	debug.SetGCPercent(max(heaps[0]/(live/100)-100, laterPercent))
	// So high a percentage must end with the collection. A large object is swept first, and a cleanup would wait for the rest.
	runtime.SetFinalizer(new([8 << 10]*byte), func(*[8 << 10]*byte) { collectAt(heaps[1:]...) })
}
