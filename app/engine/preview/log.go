package preview

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/ansi"
	"github.com/agentco/agentco/worker"
)

const (
	// maxLog is how much of the output's end is kept, and maxLine how much of one line.
	maxLog  = 64 << 10
	maxLine = 4 << 10
)

// log is the end of what a preview has printed. A secret never enters it.
type log struct {
	secrets atomic.Pointer[worker.Redactor]

	mu    sync.Mutex
	lines []string
	size  int
}

func (l *log) hide(secrets *worker.Redactor) { l.secrets.Store(secrets) }

func (l *log) clean(text string) string {
	// A colour code in the middle of a secret would keep it from being found.
	text = ansi.Strip(text)
	if secrets := l.secrets.Load(); secrets != nil {
		return secrets.ReplaceCut(text)
	}
	return text
}

func (l *log) add(line string) {
	line = l.clean(line)
	line = strings.ToValidUTF8(line[:min(len(line), maxLine)], "\uFFFD") + "\n"
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines, l.size = append(l.lines, line), l.size+len(line)
	for l.size > maxLog {
		l.lines, l.size = l.lines[1:], l.size-len(l.lines[0])
	}
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.lines, "")
}

// pipe returns a command's output. drain follows the end of its processes, and returns when that has been read.
func (l *log) pipe() (output *os.File, drain func(), err error) {
	reader, output, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	read := make(chan struct{})
	go func() {
		defer close(read)
		connectors.ReadLines(reader, func(line []byte, _ bool) { l.add(string(line)) })
	}()
	return output, func() {
		_ = output.Close()
		select {
		case <-read:
		case <-time.After(time.Second): // Only a process that has escaped can keep it open.
		}
		_ = reader.Close()
	}, nil
}
