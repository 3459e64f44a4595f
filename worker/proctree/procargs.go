package proctree

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// procargsHave reports whether an answer of macOS's kern.procargs2 has a variable, given as NAME=value.
// The answer is the number of arguments, the program's path, padding, the arguments and the environment.
// Arguments do not count, or a person's search for the marker would be taken for the run's.
func procargsHave(procargs []byte, variable string) bool {
	var arguments uint32
	size, err := binary.Decode(procargs, binary.LittleEndian, &arguments)
	if err != nil {
		return false
	}
	_, rest, _ := bytes.Cut(procargs[size:], []byte{0})
	words := bytes.Split(bytes.TrimLeft(rest, "\x00"), []byte{0})
	environment := words[min(int(arguments), len(words)):]
	return slices.ContainsFunc(environment, func(word []byte) bool { return string(word) == variable })
}
