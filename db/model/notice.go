package model

// NoticeType says whether a notice asks something of the person.
//
//agentco:enum
type NoticeType string

// The types. NoticeTest is only ever sent to a webhook, on request.
const (
	NoticeNeedsYou NoticeType = "needs_you"
	NoticeDone     NoticeType = "done"
	NoticeTest     NoticeType = "test"
)

// Notice is something that the person would want to be told at once, on the desktop or by a webhook.
type Notice struct {
	Type        NoticeType `json:"type"`
	At          Time       `json:"at" format:"date-time"`
	SubjectType string     `json:"subjectType" enum:"task,approval,channel,budget,goal,webhook"`
	SubjectID   string     `json:"subjectId"`
	CompanyID   string     `json:"companyId,omitempty"`
	Company     string     `json:"company,omitempty"`
	TaskID      string     `json:"taskId,omitempty"`
	TaskKey     string     `json:"taskKey,omitempty"`
	Title       string     `json:"title"`
	Body        string     `json:"body" doc:"Plain text, in one or two short lines."`
	ItemID      string     `json:"itemId,omitempty" doc:"Its item in the inbox. Every notice that needs the person has one, but the warning of a budget."`
	Path        string     `json:"path,omitempty" doc:"Where the page shows it: what follows # in the page's address."`
}

// Notices are those of a stretch of the event log.
type Notices struct {
	Items  []Notice `json:"items"`
	Cursor int64    `json:"cursor" doc:"Pass it as after to get those that follow."`
	More   bool     `json:"more" doc:"Set if the log goes on after the cursor."`
}
