package terminal

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

const (
	// moment is how long work may take without a word.
	moment = 400 * time.Millisecond
	frame  = 120 * time.Millisecond
)

// Progress says what is under way, and for how long, until done is called. It shows
// only if Err is a terminal, only after a moment, and leaves nothing behind. A
// terminal that cannot redraw a line gets one plain line. done can be called again.
//
//	defer s.out.Progress("Backing up")()
func (p *Printer) Progress(doing string) (done func()) {
	screen, ok := p.Err.(*os.File)
	if !ok || !IsTerminal(screen) {
		return func() {}
	}
	stop := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		began := time.Now()
		for turn, wait := 0, moment; ; turn, wait = turn+1, frame {
			select {
			case <-stop:
				p.onClearLine(func() {})
				return
			case <-time.After(wait):
			}
			if os.Getenv("TERM") == "dumb" {
				p.Remark("%s...", doing)
				return
			}
			p.draw(screen, fmt.Sprintf("%c %s %s", `-\|/`[turn%4], time.Since(began).Truncate(time.Second), doing))
		}
	})
	return sync.OnceFunc(func() {
		close(stop)
		running.Wait()
	})
}

// draw keeps to one line, since one that wraps cannot be taken back. Beyond ASCII, a letter may take two columns.
func (p *Printer) draw(screen *os.File, status string) {
	width, _, _ := term.GetSize(int(screen.Fd()))
	if width < 4 {
		width = 80
	}
	width--
	if len(status) != utf8.RuneCountInString(status) {
		width /= 2
	}
	status = Line(status, width)
	p.screen.Lock()
	defer p.screen.Unlock()
	covered := utf8.RuneCountInString(status)
	fmt.Fprint(screen, "\r", status, strings.Repeat(" ", max(0, p.drawn-covered)))
	p.drawn = covered
	if len(status) != covered {
		p.drawn *= 2
	}
}

// onClearLine takes the progress off the screen, and keeps it off while show runs.
// Spaces do that on every terminal, with no escape sequence.
func (p *Printer) onClearLine(show func()) {
	p.screen.Lock()
	defer p.screen.Unlock()
	if p.drawn > 0 {
		fmt.Fprint(p.Err, "\r", strings.Repeat(" ", p.drawn), "\r")
		p.drawn = 0
	}
	show()
}

// IsTerminal reports whether all the files are terminals. The null device is not one.
func IsTerminal(files ...*os.File) bool {
	for _, file := range files {
		if !term.IsTerminal(int(file.Fd())) {
			return false
		}
	}
	return true
}
