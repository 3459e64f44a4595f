package a2a

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	wire "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agentco/agentco/db/model"
)

// messageOf makes one text of a message's parts, and sets its files apart. An address stays text, and is not fetched.
func messageOf(message *wire.Message) (m model.A2AMessage, err error) {
	switch {
	case message == nil:
		return m, model.Errorf(model.Invalid, "message is required.")
	case message.Role != wire.MessageRoleUser && message.Role != wire.MessageRoleUnspecified:
		return m, model.Errorf(model.Invalid, "role is %q, and must be %s.", message.Role, wire.MessageRoleUser)
	}
	m = model.A2AMessage{MessageID: message.ID, ContextID: message.ContextID, TaskID: string(message.TaskID)}
	var paragraphs []string
	var kept wire.ContentParts
	for i, part := range message.Parts {
		if part == nil {
			return m, model.Errorf(model.Invalid, "parts[%d] is null, and must have a text, data, raw or url.", i)
		}
		var text string
		switch content := part.Content.(type) {
		case wire.Text:
			text = string(content)
		case wire.Data:
			text = "```json\n" + indented(content.Value) + "```"
		case wire.URL:
			text = "A file, which has not been fetched: " + strings.TrimSpace(part.Filename+" "+string(content))
		case wire.Raw:
			name := cmp.Or(part.Filename, fmt.Sprintf("part-%d", i+1))
			m.Files = append(m.Files, model.InputFile{Name: name, Content: content})
			text = "An attached file: " + name
			// Its bytes are stored once, as the attachment.
			part = wire.NewTextPart(text)
		}
		paragraphs, kept = append(paragraphs, text), append(kept, part)
	}
	m.Text, m.Parts = strings.Join(paragraphs, "\n\n"), model.PayloadOf(kept)
	return m, nil
}

// indented is a decoded value as JSON again, with a newline at its end.
func indented(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return text.String()
}
