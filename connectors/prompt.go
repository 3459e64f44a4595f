package connectors

import "io"

// SendPrompt writes the prompt to stdin and closes it, in the background: a
// program may print before it reads, or never read at all.
func SendPrompt(stdin io.WriteCloser, prompt string) {
	go func() {
		_, _ = io.WriteString(stdin, prompt)
		_ = stdin.Close()
	}()
}
