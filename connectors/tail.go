package connectors

import (
	"bufio"
	"io"
	"os"
	"syscall"
)

// Tail follows a file of lines that a CLI writes, such as its record of a session.
type Tail struct {
	offset int64
	seen   os.FileInfo
}

// Read calls each for the whole lines that the file has gained. A file that was
// replaced is read from its start.
func (t *Tail) Read(path string, each func(line []byte)) {
	// An agent may have put a pipe in its place, which would never open otherwise.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return
	}
	if !os.SameFile(info, t.seen) || info.Size() < t.offset {
		t.offset = 0
	}
	t.seen = info
	for lines := bufio.NewReader(io.NewSectionReader(file, t.offset, info.Size()-t.offset)); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		t.offset += int64(len(line))
		each(line)
	}
}
