package connectors

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// MaxLine is the most that is kept of one line of a CLI's output.
const MaxLine = 8 << 20

// ReadLines calls each for every line of r, without its line ending, until r
// ends. Of a line longer than MaxLine it passes the start, with cut set, and
// drops the rest. The slice is valid only during the call.
func ReadLines(r io.Reader, each func(line []byte, cut bool)) {
	reader := bufio.NewReader(r)
	for {
		line, err := reader.ReadSlice('\n')
		cut := false
		if errors.Is(err, bufio.ErrBufferFull) {
			line = bytes.Clone(line)
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			var more []byte
			more, err = reader.ReadSlice('\n')
			cut = cut || len(line)+len(more) > MaxLine
			if !cut {
				line = append(line, more...)
			}
		}
		if len(line) > 0 {
			each(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), cut)
		}
		if err != nil {
			return
		}
	}
}
