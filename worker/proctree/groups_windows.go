package proctree

// killGroups does nothing: Windows has no process groups that can be killed.
func (snapshot) killGroups([]ID) {}
