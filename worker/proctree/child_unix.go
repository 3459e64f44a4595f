//go:build unix

package proctree

import "os"

// Interrupt is the Cancel of a command that must tidy up before it ends. It sends a signal.
func Interrupt(child *os.Process, signal os.Signal) error { return child.Signal(signal) }

// Adopt does nothing: the marker in a child's environment makes it a run's.
func Adopt(string, *os.Process) (release func(), err error) { return func() {}, nil }
