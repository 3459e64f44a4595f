package model

// SessionStatus says whether a session can be resumed.
//
//agentco:enum
type SessionStatus string

// The statuses of a session.
const (
	SessionActive  SessionStatus = "active"
	SessionRotated SessionStatus = "rotated"
)

// Session is an agent's conversation on a task.
type Session struct {
	Record
	CompanyID      string        `json:"companyId"`
	TaskID         string        `json:"taskId"`
	AgentID        *string       `json:"agentId"`
	ConnectorID    string        `json:"connectorId"`
	Folder         string        `json:"folder"`
	Status         SessionStatus `json:"status"`
	RotationReason *string       `json:"rotationReason" doc:"max_runs, max_tokens, max_age_hours, moved (to another agent, connector or folder), session_lost, refused (twice by the provider), fresh (asked for), cleared (its model or effort), rewound or continued (by the next task of its A2A context)."`
	CLISessionID   string        `json:"cliSessionId" db:"cli_session_id" doc:"The CLI's own id for it; empty until the CLI has named one."`
	CLIState       string        `json:"-" db:"cli_state"`
	RunCount       int64         `json:"runCount"`
	TokenCount     int64         `json:"tokenCount" doc:"The input and output tokens that its ended runs reported."`
	CommentsSeen   int64         `json:"-"`
	Refusals       int64         `json:"-"`
}

// Two of the reasons for which a session is rotated.
const (
	RotatedRefused = "refused"
	RotatedFresh   = "fresh"
)

// RotatedCleared ends a session whose model or effort has been cleared. An active session has it until its next run.
const RotatedCleared = "cleared"
