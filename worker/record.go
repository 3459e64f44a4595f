package worker

import (
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/worker/proctree"
)

// journalVersion is in a journal's first record. Workers outlive an upgrade of
// the app, so the app must go on reading every version that was released.
const journalVersion = 3

// Record is one line of a journal, as JSON. Exactly one of its other fields is set.
// A journal is Started, Agent, any number of Event, Question, Settled,
// RefusedHost and Delivery, and Outcome; it ends early if its worker was killed.
type Record struct {
	// At is in milliseconds since 1970.
	At      int64             `json:"at"`
	Started *Started          `json:"started,omitempty"`
	Agent   *proctree.ID      `json:"agent,omitempty"`
	Event   *connectors.Event `json:"event,omitempty"`
	// Journals of version 1 have no Question and no Settled.
	Question *Question `json:"question,omitempty"`
	Settled  *Settled  `json:"settled,omitempty"`
	// RefusedHost is one that the sandbox has refused, and that the person could allow.
	RefusedHost string `json:"refusedHost,omitempty"`
	// Journals before version 3 have no Delivery. Their workers leave all comments to the next run.
	Delivery *Delivery `json:"delivery,omitempty"`
	Outcome  *Outcome  `json:"outcome,omitempty"`
}

// Started is on disk before the agent starts. Without it, nothing has run.
type Started struct {
	Version    int         `json:"version"`
	Worker     proctree.ID `json:"worker"`
	BaseCommit string      `json:"baseCommit,omitempty"`
	// Folder is where the worker writes, which tells a journal from its copy.
	Folder    string `json:"folder,omitempty"`
	Sandboxed bool   `json:"sandboxed,omitempty"`
}

// Question is a call that waits for the person.
type Question struct {
	// Number counts a run's questions from 1.
	Number int `json:"number"`
	connectors.Call
}

// Settled says that the question with some Number no longer waits, or that a Grant was used up. It is
// on disk before the call goes ahead, so a question without it has had no effect.
type Settled struct {
	Number int    `json:"number,omitempty"`
	Grant  string `json:"grant,omitempty"`
}

// Delivery says that the CLI has put some of the person's comments and attachments into its conversation.
type Delivery struct {
	CommentIDs []string `json:"commentIds,omitempty"`
	// Text is what those comments said.
	Text          string   `json:"text,omitempty"`
	AttachmentIDs []string `json:"attachmentIds,omitempty"`
}

// Reason says why a run did not succeed: a connectors.Failure, or one of these.
type Reason string

// The reasons that the worker itself gives.
const (
	ProcessLost   Reason = "process_lost"
	AppAway       Reason = "app_away"
	TimeLimit     Reason = "time_limit"
	IdleLimit     Reason = "idle_limit"
	StopRequested Reason = "stop_requested"
	DiskFull      Reason = "disk_full"
	BudgetSpent   Reason = "budget_spent"
	ApprovalWait  Reason = "approval_wait"
	StartFailed   Reason = "start_failed"
)

// Outcome is how a run ended. Its Reason is empty for success.
type Outcome struct {
	Reason Reason `json:"reason,omitempty"`
	// Message is the cause, to be put into a sentence.
	Message  string    `json:"message,omitempty"`
	ExitCode *int      `json:"exitCode,omitempty"`
	ResetAt  time.Time `json:"resetAt,omitzero"`
	// Refused is set if the provider refused the conversation.
	Refused bool `json:"refused,omitempty"`
}
