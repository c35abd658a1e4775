package main

import (
	"runtime"
	"syscall"
)

// useHugePages spares a large check most of its page faults, which are a sixth of its time in a virtual machine.
// Go has no setting for it, so a stretch of the heap is marked and then handed back. It takes no memory until used.
func useHugePages() {
	const stretch = 384 << 20
	_ = syscall.Madvise(make([]byte, stretch), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
