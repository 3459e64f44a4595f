package terminal

import "os"

// Picture prints lines of block characters, and nothing under JSON. On a terminal they
// are black on white whatever its theme, as a camera needs a QR code to be.
func (p *Printer) Picture(lines []string) {
	if p.JSON {
		return
	}
	var before, after string
	if file, ok := p.Out.(*os.File); ok && IsTerminal(file) {
		// Unlike the first 16 colours, these two are not a theme's to change.
		before, after = "\x1b[38;5;16;48;5;231m", "\x1b[0m"
	}
	for _, line := range lines {
		p.write(before + Plain(line) + after)
	}
}
