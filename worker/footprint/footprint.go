// Package footprint keeps a process that mostly waits small.
package footprint

// Shed gives back the heap that is free and, on Linux, the pages of the binary
// that were touched so far. Most of those belong to start-up or to other parts
// of the app; the ones still needed come back from the page cache.
func Shed() { shed() }
