package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"k8s-pillar-ls/analysis"
)

// Reading a model makes twice as much garbage as it keeps, so a collector that starts small runs dozens of times.
// It waits instead for a heap in proportion to the model: once for the parser's garbage, and then for twice as much.
const (
	leastHeap   = 112 << 20
	heapPerFile = 24 << 10
	// mostHeapPerByte is for a model of unusually small files.
	mostHeapPerByte = 32
	mostHeap        = 700 << 20
	laterPercent    = 130
	// softLimit makes the collector keep up with a model that nears its own limit on memory.
	softLimit = 2200 << 20

	// So much of the heap gets huge pages before the model's size is known. The first use of one can take milliseconds,
	// so a server has no more than loading will use.
	serverStretch  = 96 << 20
	commandStretch = 4 * serverStretch
)

// schedule tells the latest call of collectAt from those that it replaces.
var schedule struct {
	sync.Mutex
	version int
}

// collectAt puts off each of the next collections until the heap has the given size, unless the user has set GOGC.
func collectAt(heaps ...int) {
	schedule.Lock()
	defer schedule.Unlock()
	schedule.version++
	if os.Getenv("GOGC") == "" {
		follow(heaps, schedule.version)
	}
}

func follow(heaps []int, version int) {
	if len(heaps) == 0 {
		debug.SetGCPercent(laterPercent)
		return
	}
	// The runtime takes its percentage of what the last collection kept, or of 4 MiB.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(heaps[0]/(max(int(live[0].Value.Uint64()), 4<<20)/100)-100, laterPercent))
	// So high a percentage must end with the collection. A large object is swept first, and a cleanup would wait for the rest.
	runtime.SetFinalizer(new([8 << 10]*byte), func(*[8 << 10]*byte) {
		schedule.Lock()
		defer schedule.Unlock()
		if schedule.version == version {
			follow(heaps[1:], version)
		}
	})
}

// prepareForWholeModel readies the memory for listing a model's files and reading them all, with huge pages for the
// given size. The function that it returns makes room for a large model, once its files are counted.
func prepareForWholeModel(stretch int) (fitHeapTo func(...*analysis.Snapshot)) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
	useHugePages(stretch)
	collectAt(leastHeap)
	return func(snapshots ...*analysis.Snapshot) {
		heap := 0
		for _, snapshot := range snapshots {
			heap += int(min(int64(len(snapshot.Files()))*heapPerFile, snapshot.GuessSize()*mostHeapPerByte, int64(mostHeap-heap)))
		}
		if heap > stretch {
			collectAt()
			useHugePages(2 * heap)
		}
		collectAt(max(heap, leastHeap), 2*heap)
	}
}
