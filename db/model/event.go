package model

// Event is a change of state or a step of a transcript.
type Event struct {
	ID          int64   `json:"id" doc:"Rises with every event, across restarts too."`
	At          Time    `json:"at" format:"date-time"`
	Type        string  `json:"type" doc:"For a change of state, <subjectType>.<verb>, such as task.updated or run.ended. For a transcript: text, thinking, tool_call, tool_result, usage, error, notice, stderr or comment."`
	Transcript  bool    `json:"transcript"`
	Actor       Actor   `json:"actor" doc:"user, system or agent:<id>."`
	SubjectType string  `json:"subjectType"`
	SubjectID   string  `json:"subjectId"`
	CompanyID   *string `json:"companyId,omitempty"`
	TaskID      *string `json:"taskId,omitempty"`
	OperationID *string `json:"operationId,omitempty"`
	RunID       *string `json:"runId,omitempty"`
	CallID      *string `json:"callId,omitempty" doc:"Pairs a tool_result with its tool_call."`
	Tool        *string `json:"tool,omitempty"`
	IsError     bool    `json:"isError,omitempty"`
	Text        string  `json:"text"`
	Data        Payload `json:"data,omitempty" doc:"A tool call's input, a usage event's totals, a comment event's commentIds, a transition's status and reason."`
}

func (e Event) Position() int64 { return e.ID }

// The types of transcript event that the records depend on.
const (
	EventText       = "text"
	EventToolCall   = "tool_call"
	EventToolResult = "tool_result"
	// EventComment stands where the agent got some of the person's comments.
	EventComment = "comment"
)

func OfCompany(companyID string) Event { return Event{CompanyID: &companyID} }

// History is a page of events, oldest first.
type History struct {
	List[Event]
	Previous *int64 `json:"previous" doc:"On a page read with tail or before: pass it as before to get the one before it; null on the first."`
	Cursor   int64  `json:"cursor" doc:"A stream that resumes from this id continues the items with nothing missing or doubled."`
}

// EventFilter selects events.
type EventFilter struct {
	// State selects every change of state, and Runs adds all events of those runs.
	State bool
	Runs  []string
	// CompanyID, if set, leaves out what is not that company's.
	CompanyID string
}

// HistoryPage selects a part of a run's history.
type HistoryPage struct {
	Page
	// Before, if set, selects the last events before it instead of the first
	// ones. math.MaxInt64 is the run's end.
	Before int64
	// Text, if set, leaves out the events that do not contain it.
	Text string
}

// Transition is the payload of a change of status.
type Transition struct {
	Status string `json:"status"`
	Stage  Stage  `json:"stage,omitempty"`
	Reason string `json:"reason,omitempty"`
}
