package memory

import (
	"runtime/debug"
	"syscall"
)

// piece is small, because Go clears all of an allocation if any of it has been in use.
const piece = 96 << 20

// useHugePages spares a large check most of its page faults, which are a sixth of its time in a virtual machine.
// Go has no setting for it, so a stretch of the heap is marked and then handed back. It takes no memory until used.
func useHugePages(count int) {
	size := count * piece
	// The runtime dies when it is refused memory, as under ulimit -v, so the system is asked first.
	trial, err := syscall.Mmap(-1, 0, size+size/2, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil || syscall.Munmap(trial) != nil {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var pieces [][]byte
	for range count {
		pieces = append(pieces, make([]byte, piece))
		_ = syscall.Madvise(pieces[len(pieces)-1], syscall.MADV_HUGEPAGE) // it is only advice
	}
	debug.FreeOSMemory()
}
