package main

import (
	"os"
	"runtime/debug"
)

// favourSpeed tunes the collector for a command that ends soon.
func favourSpeed() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
}
