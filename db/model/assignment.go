package model

import (
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
)

// Assignment is what a queued run needs to start.
type Assignment struct {
	Brief
	// For a command, Agent has only the limits of the task's assignee. Only a work run has a Session.
	Agent     Agent
	Connector Connector
	Session   Session
	// Worktree is set if the run works in the task's own, and Review with its Submission for a review run.
	Worktree   *Worktree
	Review     *Review
	Submission *Submission
	// Manager, Workspace and Previous are nil where there is none. Previous is
	// the task's work run before this one.
	Manager   *Agent
	Workspace *Workspace
	Previous  *Run
	// Comments are those that the CLI's session has not been shown, oldest first.
	Comments []Comment
	// Related are the task's blockers, and then its subtasks.
	Related []RelatedTask
	// Earlier are the tasks before it in its A2A context, oldest first.
	Earlier []Exchange
	// Team are those who report to the agent.
	Team []Colleague
	// HasColleagues is set once the company has had another agent, and HasMessages while it has any message.
	HasColleagues, HasMessages bool
	// Confinement says whether the run gets a sandbox. RefusedHosts are those that earlier runs of its task could not reach, and still cannot.
	Confinement  Confinement
	RefusedHosts []string
	// InSandbox is set by the engine, once it has found that the sandbox can start.
	InSandbox bool
	// ConfinedAuthor is set if the task's last work was done in a sandbox.
	ConfinedAuthor bool
	// Autonomy is the run's own, and TimeLimit its agent's or what is left until its deadline. A command has neither, and no Allowance.
	Autonomy  connectors.Autonomy
	TimeLimit time.Duration
	Allowance Allowance
	// For a review run, EarlierReviews are the task's last ones that judged something, oldest first.
	// FirstSubmission is the task's first, which may be the one under review.
	EarlierReviews  []Review
	FirstSubmission *Submission
	// Notes are those of the workspace: the person's, and then the agents', each newest first.
	Notes []Note
	// Call is set for a reply run.
	Call ReplyRequest
}

// MayWrite reports whether a sandbox lets the run write its folder. A program of the person's own is not held to reading in a review or a reply.
func (a Assignment) MayWrite() bool {
	return a.Autonomy != connectors.ReadOnly || a.Connector.Kind == process.Kind
}

// Colleague is an agent as others need to know it.
type Colleague struct{ Name, Job, Capabilities string }

// RelatedTask is a subtask or a blocker, with what came of it.
type RelatedTask struct {
	Relation, Key, Title  string
	Status                TaskStatus
	Result, BlockedReason string
	// Folder is where its last work was done. OtherWorkspace names that folder's workspace, unless it is the run's own.
	Folder, OtherWorkspace string
	// Target is set if it has had a worktree, and Branch while it has one.
	Target, Branch                         string
	MergeCommit, RevertCommit, PullRequest string
	Attachments                            Strings
	// Total counts all the related tasks, also those that an Assignment has no room for.
	Total int
}
