package worker

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/ansi"
)

// MaxText is the most that is kept of one event's text or input.
const MaxText = 256 << 10

// cleaner makes an agent's output fit for the journal: free of secrets, and bounded.
type cleaner struct {
	secrets *Redactor

	mu sync.Mutex
	// partial has, for each type of event, the secrets that its last one may have ended in.
	partial map[connectors.EventType][]partialSecret
}

func newCleaner(values map[string]string) *cleaner {
	return &cleaner{secrets: NewRedactor(values), partial: map[connectors.EventType][]partialSecret{}}
}

// hide removes secrets from a text. It takes the secrets that the previous text may have ended in, and
// returns those that this one may end in.
func (c *cleaner) hide(text string, before []partialSecret) (string, []partialSecret) {
	// A colour code in the middle of a secret would keep it from being found, and the secret would still
	// be readable on the screen.
	if strings.Contains(text, "\x1b") {
		plain := ansi.Strip(text)
		if hidden, after := c.secrets.remove(plain, before); hidden != plain {
			return hidden, after
		}
	}
	return c.secrets.remove(text, before)
}

// text removes secrets before it cuts, so that a cut cannot leave half of one.
func (c *cleaner) text(text string) string {
	text, _ = c.hide(text, nil)
	return cut(text)
}

func cut(text string) string {
	if len(text) <= MaxText {
		return text
	}
	return fmt.Sprintf("%s… [cut: only the first %d KB are kept]", strings.ToValidUTF8(text[:MaxText], ""), MaxText>>10)
}

func (c *cleaner) event(event connectors.Event) *connectors.Event {
	c.mu.Lock()
	event.Text, c.partial[event.Type] = c.hide(event.Text, c.partial[event.Type])
	c.mu.Unlock()
	event.Text, event.Tool, event.Input = cut(event.Text), c.text(event.Tool), c.input(event.Input)
	if usage := event.Usage; usage != nil && c.text(usage.Model) != usage.Model {
		usage.Model = ""
	}
	event.Quota = slices.DeleteFunc(event.Quota, func(window connectors.QuotaWindow) bool { return c.text(window.Name) != window.Name })
	return &event
}

// call removes secrets from a call. It does not cut the target, since the person has to see all of
// that to decide.
func (c *cleaner) call(call connectors.Call) connectors.Call {
	call.Target, _ = c.secrets.remove(call.Target, nil)
	call.Tool, call.Input = c.text(call.Tool), c.input(call.Input)
	return call
}

// input cleans JSON string by string, since a value can be escaped in many ways.
func (c *cleaner) input(input json.RawMessage) json.RawMessage {
	if len(input) == 0 {
		return input
	}
	cleaned := editStrings(input, func(text string) string {
		hidden, _ := c.hide(text, nil)
		return hidden
	})
	text := c.text(string(cleaned))
	input = json.RawMessage(text)
	if !json.Valid(input) {
		input, _ = json.Marshal(map[string]string{"text": text})
	}
	return input
}
