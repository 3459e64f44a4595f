package model

// CommentFields are the fields of a comment that can be set.
type CommentFields struct {
	Body    string `json:"body" maxLength:"100000"`
	Path    string `json:"path" text:"line" doc:"For a comment on lines of the task's diff: the file."`
	Line    int    `json:"line" minimum:"0" doc:"The number of the first line; 0 for none."`
	EndLine int    `json:"endLine" minimum:"0" doc:"The number of the last; 0 if it is only one."`
	Quote   string `json:"quote" text:"document" doc:"The text of those lines, by which the agent finds them."`
	Now     bool   `json:"now" doc:"Interrupt the agent's turn for it. It counts only while delivery is sent."`
}

// CommentDelivery says how far a comment has got that the person wrote to a live run.
//
//agentco:enum
type CommentDelivery string

// The stages of a delivery.
const (
	// CommentNotSent is any other comment, which the task's next run is shown.
	CommentNotSent   CommentDelivery = ""
	CommentSent      CommentDelivery = "sent"
	CommentDelivered CommentDelivery = "delivered"
)

// CommentsDelivered is the data of a transcript's event of type EventComment.
type CommentsDelivered struct {
	CommentIDs []string `json:"commentIds"`
}

// Check refuses a comment with no text, or with lines that make no range.
func (c *CommentFields) Check() error {
	if c.EndLine == c.Line {
		c.EndLine = 0
	}
	if c.EndLine != 0 && (c.Line == 0 || c.EndLine < c.Line) {
		return FieldErrorf("endLine", "is %d, and needs a line that is not after it.", c.EndLine)
	}
	return CheckGiven("body", c.Body)
}

// Comment is a remark on a task. The person's goes to the task's live run, if it has one on a CLI.
// Otherwise the next run is shown it.
type Comment struct {
	Record
	CommentFields
	CompanyID      string          `json:"companyId"`
	TaskID         string          `json:"taskId"`
	Author         Actor           `json:"author"`
	AuthorName     string          `json:"authorName"`
	Delivery       CommentDelivery `json:"delivery" doc:"Empty unless you wrote it during a CLI's work run. Then it is sent, until that run or a later one has taken it."`
	DeliveredRunID *string         `json:"deliveredRunId" doc:"The run that took it."`
	BodyParts      string          `json:"-"`
}

func (c Comment) About() Event { return Event{CompanyID: &c.CompanyID, TaskID: &c.TaskID} }
