//go:build !darwin

package proctree

// Follow does nothing: only on macOS must a run's processes be noted while they live.
func (*Tree) Follow(string) {}

// Note does nothing, like Follow.
func (*Tree) Note(int) {}

// Recall does nothing, since Follow has written nothing.
func (*Tree) Recall(string) {}
