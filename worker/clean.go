package worker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
)

const (
	// MaxText is the most that is kept of one event's text or input.
	MaxText = 256 << 10
	// minSecret keeps values such as "1" or "true" from being blanked everywhere.
	minSecret = 8
)

// cleaner makes an agent's output fit for the journal: free of secrets, and bounded.
type cleaner struct{ secrets *strings.Replacer }

// Redactor returns what replaces the values of secrets by their names.
func Redactor(secrets map[string]string) *strings.Replacer {
	var pairs [][2]string
	for name, value := range secrets {
		// A secret also shows inside JSON, and line by line.
		quoted, _ := json.Marshal(value)
		forms := append(strings.Split(value, "\n"), value, string(quoted[1:len(quoted)-1]))
		for _, form := range forms {
			if form = strings.TrimSpace(form); len(form) >= minSecret {
				pairs = append(pairs, [2]string{form, "[" + name + " removed]"})
			}
		}
	}
	// Longest first, since one secret may start with another.
	slices.SortFunc(pairs, func(a, b [2]string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	var flat []string
	for _, pair := range pairs {
		flat = append(flat, pair[:]...)
	}
	return strings.NewReplacer(flat...)
}

// text removes secrets before it cuts, so that a cut cannot leave half of one.
func (c cleaner) text(text string) string {
	text = c.secrets.Replace(text)
	if len(text) <= MaxText {
		return text
	}
	return fmt.Sprintf("%s… [cut: only the first %d KB are kept]", strings.ToValidUTF8(text[:MaxText], ""), MaxText>>10)
}

func (c cleaner) event(event connectors.Event) *connectors.Event {
	event.Text, event.Tool = c.text(event.Text), c.text(event.Tool)
	if len(event.Input) > 0 {
		input := c.text(string(event.Input))
		if event.Input = json.RawMessage(input); !json.Valid(event.Input) {
			event.Input, _ = json.Marshal(map[string]string{"text": input})
		}
	}
	return &event
}
