package connectors

import (
	"encoding/base64"
	"os"
	"slices"
)

// CarryOnPrompt starts a turn for a model that has the person's comment already, and has not answered it.
const CarryOnPrompt = "Act on the person's last message, and carry on with the task."

// Image is a file below the request's InputsDir that the model is to see.
type Image struct {
	// ID is that of the attachment.
	ID        string `json:"id"`
	Path      string `json:"path"`
	MediaType string `json:"mediaType"`
}

// Message is what a model is told at one time: a prompt, or some of the person's comments.
type Message struct {
	Text   string
	Images []Image
	// Now is set if the turn that is under way should be interrupted for it.
	Now bool

	// inbox is nil for a message whose delivery nobody waits for.
	inbox    *Inbox
	comments []Comment
	files    []Attachment
}

// FirstMessage returns the request's prompt with its images, and with the comments that have come since it was written.
func (r Request) FirstMessage() *Message {
	first := &Message{Text: r.Prompt, Images: r.Images, inbox: r.Inbox}
	for _, image := range r.Images {
		first.files = append(first.files, Attachment{ID: image.ID, Image: &image})
	}
	return first.Join(r.Inbox.Take())
}

// Join returns one message that has m and then other. Either may be nil.
func (m *Message) Join(other *Message) *Message {
	if m == nil {
		return other
	}
	if other == nil {
		return m
	}
	joined := &Message{
		Text: m.Text + "\n\n" + other.Text, Images: slices.Concat(m.Images, other.Images),
		inbox: m.inbox, comments: slices.Concat(m.comments, other.comments), files: slices.Concat(m.files, other.files),
	}
	if joined.inbox == nil {
		joined.inbox = other.inbox
	}
	return joined
}

// Delivered notes that the CLI has put the message into its conversation. Only the first call counts.
// Comments for which it is never called go to the task's next run.
func (m *Message) Delivered() {
	if m.inbox != nil && len(m.comments)+len(m.files) > 0 {
		m.inbox.deliver(m.comments, m.files)
	}
	m.comments, m.files = nil, nil
}

// EncodedImage is an image with its bytes in base64.
type EncodedImage struct{ MediaType, Data string }

// EncodedImages reads the message's images. One that cannot be read is left out, since the text names its file too.
func (m *Message) EncodedImages() (images []EncodedImage) {
	for _, image := range m.Images {
		content, err := os.ReadFile(image.Path)
		if err != nil {
			continue
		}
		images = append(images, EncodedImage{image.MediaType, base64.StdEncoding.EncodeToString(content)})
	}
	return images
}

// Interrupted is the result of a tool call that was cut off for a comment, where the CLI gives none.
func Interrupted(callID string) Event {
	return Event{Type: EventToolResult, CallID: callID, IsError: true, Text: "Interrupted for the person's comment."}
}
