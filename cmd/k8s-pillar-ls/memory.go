package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Parsing makes several times more garbage than it keeps, so a collector that starts small runs dozens of times.
const (
	// firstPercent puts the first collection at 58 MB, since the runtime scales its 4 MB minimum by it.
	firstPercent = 1450
	laterPercent = 130
)

// delayCollection tunes the garbage collector, unless the user has.
func delayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(firstPercent)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
}

// prepareForWholeModel readies the memory of a command that reads a whole model.
func prepareForWholeModel() {
	useHugePages()
	delayCollection()
}
