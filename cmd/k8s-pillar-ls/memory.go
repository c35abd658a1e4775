package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Reading a model makes twice as much garbage as it keeps, so a collector that starts small runs dozens of times.
// It waits instead for a heap in proportion to the model, and then goes by laterPercent.
const (
	leastHeap    = 112 << 20
	heapPerFile  = 36 << 10
	mostHeap     = 1200 << 20
	laterPercent = 130

	// firstStretch is how much of the heap gets huge pages before the model's size is known.
	firstStretch = 384 << 20
)

var endOfDelay runtime.Cleanup

// delayCollection puts off the next collection until the heap has the given size, unless the user has set GOGC.
func delayCollection(heap int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The runtime takes its percentage of what the last collection kept, or of 4 MiB.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	endOfDelay.Stop()
	debug.SetGCPercent(max(heap/(max(int(live[0].Value.Uint64()), 4<<20)/100)-100, laterPercent))
	endOfDelay = runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
}

// prepareForWholeModel readies the memory of a command that is about to list a model's files and read them all.
func prepareForWholeModel() {
	useHugePages(firstStretch)
	delayCollection(leastHeap)
}

// fitHeapTo makes room for a large model, once its files are counted.
func fitHeapTo(files int) {
	heap := min(files, mostHeap/heapPerFile) * heapPerFile
	if heap > firstStretch {
		endOfDelay.Stop()
		useHugePages(heap + heap/4)
	}
	if heap > leastHeap {
		delayCollection(heap)
	}
}
