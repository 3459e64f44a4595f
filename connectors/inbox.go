package connectors

import (
	"slices"
	"strings"
	"sync"
)

// Steering is what the person has added to a task during its run, and the run has not been given.
type Steering struct {
	Comments []Comment `json:"comments,omitempty"`
	// Attachments go with the next comment.
	Attachments []Attachment `json:"attachments,omitempty"`
}

// Comment is one of the person's.
type Comment struct {
	ID string `json:"id"`
	// Body is what the person wrote, and Prompt how the model is told of it.
	Body   string `json:"body"`
	Prompt string `json:"prompt"`
	// Now asks for the turn to be interrupted.
	Now bool `json:"now,omitempty"`
}

// Attachment is a file of the person's in the request's InputsDir.
type Attachment struct {
	ID string `json:"id"`
	// Prompt tells the model where it is.
	Prompt string `json:"prompt"`
	// Image is set if the model is to see it.
	Image *Image `json:"image,omitempty"`
}

const (
	commentsOpening = "The person has written this on your task while you work."
	commentsClosing = "Act on that, and carry on with the task. If you have submitted already and now change anything, submit again."
)

// Inbox passes the person's comments from a worker to its connector. Each is taken once, however often
// it is offered. Any goroutine may use it, and a nil Inbox is always empty.
type Inbox struct {
	onDelivery func([]Comment, []Attachment)
	changed    chan struct{}

	mu      sync.Mutex
	offered Steering
	// taken has the ids of comments and attachments. hurried has those of the comments that need no
	// interruption any more, since they have had one or are delivered.
	taken, hurried map[string]bool
	closed         bool
}

// NewInbox returns an empty Inbox, which calls onDelivery with what a CLI has put into its conversation.
func NewInbox(onDelivery func([]Comment, []Attachment)) *Inbox {
	return &Inbox{onDelivery: onDelivery, changed: make(chan struct{}, 1), taken: map[string]bool{}, hurried: map[string]bool{}}
}

// Offer replaces what waits. So an edit or a removal holds until a comment is taken.
func (i *Inbox) Offer(steering Steering) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.closed {
		return
	}
	i.offered = steering
	if slices.ContainsFunc(steering.Comments, func(c Comment) bool { return !i.taken[c.ID] || (c.Now && !i.hurried[c.ID]) }) {
		select {
		case i.changed <- struct{}{}:
		default:
		}
	}
}

// Close empties the inbox for good, for a run that is to get no further turn.
func (i *Inbox) Close() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.closed, i.offered = true, Steering{}
}

// Changed returns a channel that fires when Take or Urgent may have something new.
func (i *Inbox) Changed() <-chan struct{} {
	if i == nil {
		return nil
	}
	return i.changed
}

// Take returns all the comments that wait as one message, or nil if there are none.
func (i *Inbox) Take() *Message {
	if i == nil {
		return nil
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	m, paragraphs := &Message{inbox: i}, []string{commentsOpening}
	for _, comment := range i.offered.Comments {
		if i.taken[comment.ID] {
			continue
		}
		m.Now = i.hurry(comment) || m.Now
		i.taken[comment.ID] = true
		m.comments, paragraphs = append(m.comments, comment), append(paragraphs, comment.Prompt)
	}
	if len(m.comments) == 0 {
		return nil
	}
	for _, file := range i.offered.Attachments {
		if i.taken[file.ID] {
			continue
		}
		i.taken[file.ID] = true
		m.files, paragraphs = append(m.files, file), append(paragraphs, file.Prompt)
		if file.Image != nil {
			m.Images = append(m.Images, *file.Image)
		}
	}
	m.Text = strings.Join(append(paragraphs, commentsClosing), "\n\n")
	return m
}

// Urgent reports whether the turn should be interrupted for a comment that is not delivered, taken or
// not. It says so once for each comment, and not for one whose Message had Now set.
func (i *Inbox) Urgent() (urgent bool) {
	if i == nil {
		return false
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, comment := range i.offered.Comments {
		urgent = i.hurry(comment) || urgent
	}
	return urgent
}

// hurry reports whether a comment is owed an interruption, which it then has had. The caller holds mu.
func (i *Inbox) hurry(comment Comment) bool {
	if !comment.Now || i.hurried[comment.ID] {
		return false
	}
	i.hurried[comment.ID] = true
	return true
}

func (i *Inbox) deliver(comments []Comment, files []Attachment) {
	i.mu.Lock()
	for _, comment := range comments {
		i.hurried[comment.ID] = true
	}
	i.mu.Unlock()
	i.onDelivery(comments, files)
}
