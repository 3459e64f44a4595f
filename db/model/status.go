package model

import "time"

// VisitGap is how long the person has to stay away for their next look to begin a new visit. Within
// one visit the status keeps its beginning, so that a reload or a second device shows the same.
const VisitGap = 30 * time.Minute

// LastLook is when the person last looked at the status, and from when on it then reported. Both are empty if they never have.
type LastLook struct{ At, Since Time }

// ReportsFrom returns when the status begins for a look that is taken now. The first covers a day.
func (l LastLook) ReportsFrom(now Time) Time {
	switch {
	case l.At == "":
		return At(now.Time().Add(-24 * time.Hour))
	case now.Time().Sub(l.At.Time()) > VisitGap:
		return l.At
	}
	return l.Since
}

// Status is what has happened since the person last looked, and how things stand now.
type Status struct {
	Since      Time          `json:"since" format:"date-time"`
	Merged     Finished      `json:"merged"`
	Done       Finished      `json:"done" doc:"The tasks that were finished without a merge."`
	Inbox      Inbox         `json:"inbox" doc:"Its first five items, or fewer if they are large."`
	Healed     []Healed      `json:"healed" doc:"What went wrong, and came right without the person."`
	Cost       Cost          `json:"cost" doc:"A run counts in full if it last reported its usage in this time."`
	Running    []RunningAt   `json:"running"`
	MergeQueue []QueuedMerge `json:"mergeQueue" doc:"Its first 100."`
}

// Finished are tasks that became done, and still are.
type Finished struct {
	Total int            `json:"total"`
	Tasks []FinishedTask `json:"tasks" doc:"The last 100, newest first."`
}

// FinishedTask is one of them.
type FinishedTask struct {
	ID      string `json:"id"`
	Key     string `json:"key"`
	Title   string `json:"title"`
	Company string `json:"company"`
	Agent   string `json:"agent"`
	Target  string `json:"target" doc:"The branch that it was merged into."`
	At      Time   `json:"at" format:"date-time"`
}

// Healed is one kind of setback, with the tasks that got over it.
type Healed struct {
	Text     string   `json:"text"`
	TaskKeys []string `json:"taskKeys"`
	From     Time     `json:"from" format:"date-time" doc:"When it first happened."`
}

// RunningAt is a live run.
type RunningAt struct {
	RunID     string `json:"runId"`
	Step      Step   `json:"step"`
	Company   string `json:"company"`
	Agent     string `json:"agent" doc:"For a command: what it is, such as the check."`
	TaskKey   string `json:"taskKey" doc:"Empty for a reply that is not on a task."`
	TaskTitle string `json:"taskTitle"`
	Since     Time   `json:"since" format:"date-time"`
}
