package model

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
)

// Conversation is what one published agent has been sent in one A2A context. It lasts as long as any of its tasks.
type Conversation struct {
	Record
	CompanyID   string  `json:"companyId"`
	AgentID     *string `json:"agentId" doc:"Null once the agent has been removed."`
	Title       string  `json:"title" doc:"That of its first task."`
	TaskCount   int     `json:"taskCount"`
	LastTaskKey string  `json:"lastTaskKey"`
}

// Exchange is an earlier task of a conversation, with what came of it.
type Exchange struct {
	Key, Message, Result string
	Status               TaskStatus
	// Handoff is that of its last run, if that was cut short.
	Handoff string
}

// A2AMessage is a message to a published agent.
type A2AMessage struct {
	MessageID string
	// ContextID is empty to begin a conversation, and TaskID is set to answer that task's question.
	ContextID, TaskID string
	// Text is all that the agent is told, and Files become attachments.
	Text  string
	Files []InputFile
	// Parts is the message as its sender is shown it again.
	Parts Payload
	// MayAnswer says whether the sender may speak for the person.
	MayAnswer bool
}

// SentMessage is an A2AMessage that was taken.
type SentMessage struct {
	MessageID string
	CreatedAt Time
	Parts     Payload
}

func (m A2AMessage) Digest() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", m.TaskID, m.Text)
	for _, file := range m.Files {
		fmt.Fprintf(sum, " %x", sha256.Sum256(file.Content))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func (m A2AMessage) Check() error {
	const most = 255
	switch {
	case IsBlank(m.MessageID):
		return Errorf(Invalid, "messageId is required.")
	case len(m.MessageID) > most || len(m.ContextID) > most:
		return Errorf(Invalid, "A messageId or contextId can have at most %d bytes.", most)
	// It must fit into the path by which the context is deleted.
	case m.ContextID != "" && (strings.Trim(m.ContextID, "./ ") == "" || strings.ContainsFunc(m.ContextID, unicode.IsControl)):
		return Errorf(Invalid, "contextId is %q, and must be a line of text. Leave it out to be given one.", m.ContextID)
	case IsBlank(m.Text):
		return Errorf(Invalid, "The message is empty. Give it a text, data or file part.")
	}
	return nil
}

// A2AState is where a task stands for the caller that sent it over A2A.
type A2AState string

// The states of a turn. Only a person takes one out of the last three.
const (
	A2ASubmitted A2AState = "submitted"
	A2AWorking   A2AState = "working"
	A2AAsking    A2AState = "asking"
	A2ACompleted A2AState = "completed"
	A2AFailed    A2AState = "failed"
	A2ACancelled A2AState = "cancelled"
)

// Ended reports whether nothing more comes of a turn by itself.
func (s A2AState) Ended() bool { return s == A2ACompleted || s == A2AFailed || s == A2ACancelled }

// A2ATask is a task that came over A2A, with all that its caller is told of it.
type A2ATask struct {
	Task
	State A2AState
	// Run is its last work run, and Submission that run's. Each is nil where there is none.
	Run        *Run
	Submission *Submission
	// Output is the end of all that a program printed, once its turn has ended. Its result is only the last line.
	Output string
	// Awaited is what the person must answer before it goes on, a question first.
	Awaited *Approval
	// Sent are the caller's messages, and Questions the agent's that were answered, oldest first.
	Sent      []SentMessage
	Questions []Approval
}

// A2ATaskFilter narrows a list of an agent's turns. Empty fields match everything.
type A2ATaskFilter struct {
	ContextID    string
	State        A2AState
	ChangedSince Time
}
