//go:build !linux

package memory

// useHugePages has nothing to ask of other systems.
func useHugePages(int) {}
