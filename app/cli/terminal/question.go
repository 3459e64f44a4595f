package terminal

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

// CanAsk reports whether someone is there to see a question and to answer it.
func CanAsk() bool { return IsTerminal(os.Stdin, os.Stderr) }

// Confirm asks a question, and reports whether the answer is yes. Unless CanAsk, it asks nothing and reports no.
func (p *Printer) Confirm(question string) bool {
	if !CanAsk() {
		return false
	}
	p.onClearLine(func() { fmt.Fprint(p.Err, Plain(question), " [y/N] ") })
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil {
		fmt.Fprintln(p.Err)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// Choose asks until the answer begins one of the choices, and returns that. It returns
// fallback at the end of the input, and without asking unless CanAsk.
func (p *Printer) Choose(question string, choices []string, fallback string) string {
	for input := bufio.NewReader(os.Stdin); CanAsk(); {
		p.onClearLine(func() { fmt.Fprintf(p.Err, "%s [%s] ", Plain(question), strings.Join(choices, "/")) })
		answer, err := input.ReadString('\n')
		answer = strings.ToLower(strings.TrimSpace(answer))
		if err != nil {
			fmt.Fprintln(p.Err)
			break
		}
		for _, choice := range choices {
			if answer != "" && strings.HasPrefix(choice, answer) {
				return choice
			}
		}
	}
	return fallback
}
