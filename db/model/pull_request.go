package model

import "slices"

// PullRequestState says where a task's pull request stands.
//
//agentco:enum
type PullRequestState string

// The states. With PullRequestPushed there is a branch, and Agentco has opened no pull request for it.
const (
	PullRequestPushed PullRequestState = "pushed"
	PullRequestOpen   PullRequestState = "open"
	PullRequestMerged PullRequestState = "merged"
	PullRequestClosed PullRequestState = "closed"
)

// PullRequest is the last one of a task, whose id it has. Its State is empty before the first push.
type PullRequest struct {
	Record
	State    PullRequestState            `json:"state"`
	URL      string                      `json:"url" doc:"Empty until it has been opened."`
	Remote   string                      `json:"remote" doc:"The remote that is pushed to."`
	Branch   string                      `json:"branch" doc:"Its name there."`
	Draft    bool                        `json:"draft"`
	Conflict bool                        `json:"conflict" doc:"It conflicts with its base branch."`
	Checks   JSONList[PullRequestCheck]  `json:"checks" doc:"Those of its last commit."`
	Reviews  JSONList[PullRequestReview] `json:"reviews" doc:"Where each reviewer stands."`
	LeftToDo string                      `json:"leftToDo" doc:"What you have to do that Agentco cannot, such as opening it without gh."`
	Problem  string                      `json:"problem" doc:"Why GitHub refuses to say how it stands."`
	UpToDate bool                        `json:"upToDate" db:"-" doc:"It has the task's last submission."`
	NeedsYou bool                        `json:"needsYou" db:"-" doc:"Unset while it only waits for others on GitHub. Its task is then not in the inbox."`

	// Mending is set from when its feedback has sent the task back, until the next push.
	Mending bool `json:"-"`
	// WantsDraft, if set, overrules the workspace.
	WantsDraft *bool `json:"-"`
	// Description is a digest of the title and the body that Agentco last gave it.
	Description string `json:"-"`
	// SubmissionID is the one that it last got. It is empty once its task has been closed.
	SubmissionID string `json:"-"`
	// Fetched is where its branch was at the last fetch, and Replaced where it was before the last push.
	Fetched  string `json:"-"`
	Replaced string `json:"-"`
	// Pushed is the commit that was last pushed, PushedFrom the task's result that it was made from, and PushedRun the seq of the
	// last run in that. Pushing and PushingFrom are those of a push that may or may not have arrived.
	Pushing     string `json:"-"`
	PushingFrom string `json:"-"`
	Pushed      string `json:"-"`
	PushedFrom  string `json:"-"`
	PushedRun   int64  `json:"-"`
}

// IsOpen reports whether a task has a pull request that is open.
func (pr *PullRequest) IsOpen() bool { return pr != nil && pr.State == PullRequestOpen }

// CheckStatus says how a check of a pull request stands.
//
//agentco:enum
type CheckStatus string

// CheckFailedOnBase has failed on the base branch too. CheckStalled was cancelled, or waits for someone's consent. No agent is to blame for those.
const (
	CheckPending      CheckStatus = "pending"
	CheckPassed       CheckStatus = "passed"
	CheckFailed       CheckStatus = "failed"
	CheckFailedOnBase CheckStatus = "failed_on_base"
	CheckStalled      CheckStatus = "stalled"
)

// PullRequestCheck is a check run or a commit status.
type PullRequestCheck struct {
	Name   string      `json:"name"`
	Status CheckStatus `json:"status"`
	URL    string      `json:"url" doc:"Empty, or an http or https address."`
}

// ReviewerStance is what a reviewer on GitHub last said.
//
//agentco:enum
type ReviewerStance string

// The stances.
const (
	StanceApproved         ReviewerStance = "approved"
	StanceChangesRequested ReviewerStance = "changes_requested"
	StanceCommented        ReviewerStance = "commented"
)

// PullRequestReview is where one reviewer stands.
type PullRequestReview struct {
	Author string         `json:"author"`
	Stance ReviewerStance `json:"stance"`
}

// Judge sets what follows from a pull request and its task together.
func (pr *PullRequest) Judge(task Task) {
	pr.UpToDate = pr.SubmissionID != "" && pr.SubmissionID == OrZero(task.SubmissionID)
	has := func(statuses ...CheckStatus) bool {
		return slices.ContainsFunc(pr.Checks, func(check PullRequestCheck) bool { return slices.Contains(statuses, check.Status) })
	}
	// A failure waits for the other checks before it goes to the agent.
	red := has(CheckFailed, CheckFailedOnBase, CheckStalled) && !has(CheckPending)
	waits := pr.IsOpen() && pr.UpToDate && !red && !pr.Conflict && pr.LeftToDo == "" && pr.Problem == "" && task.Setback == nil
	pr.NeedsYou = task.Status == TaskInReview && task.OperationID == nil && !waits
}

// AwaitsGitHub reports whether a task in review waits only for others on GitHub.
func (task Task) AwaitsGitHub() bool {
	return task.Status == TaskInReview && task.OperationID == nil && task.PullRequest != nil && !task.PullRequest.NeedsYou
}

// TakesFeedback reports whether a task's work is all in its open pull request, and nothing is under way.
// Until then, what is said there is about work that is being changed, and waits.
func (task Task) TakesFeedback() bool {
	return task.Status == TaskInReview && task.OperationID == nil && task.PullRequest.IsOpen() && task.PullRequest.UpToDate
}

// PullRequestNews is how an open pull request stands on GitHub.
type PullRequestNews struct {
	URL string
	// Head is its last commit, and Base the name of the branch that it goes into.
	Head, Base      string
	Draft, Conflict bool
	// Reset is set if someone has put the branch back to where it was before the last push.
	Reset   bool
	Checks  JSONList[PullRequestCheck]
	Reviews JSONList[PullRequestReview]
	// Feedback is what its task has not taken yet.
	Feedback []Feedback
}

// PullRequestMerge is how GitHub has merged a pull request: with Commit, whose first parent is Onto.
type PullRequestMerge struct {
	Onto, Commit string
	// LacksLastPush is set if that came just too late, or someone has taken it back.
	LacksLastPush bool
}

// Feedback is something from GitHub that becomes a comment on a task.
type Feedback struct {
	// Key tells it from all else that the task may be given.
	Key string `json:"-"`
	// Login is empty for a check or a conflict, which Agentco tells of.
	Login   string        `json:"login"`
	Comment CommentFields `json:"comment"`
	// Trusted is set unless it is the word of someone without write access.
	Trusted bool `json:"-"`
	// Cause, if set, is why it sends the work back. NeedsUpstream gives the agent the base branch as it is now.
	Cause         string `json:"-"`
	NeedsUpstream bool   `json:"-"`
}

// Author returns who its comment is by.
func (f Feedback) Author() Actor {
	if f.Login == "" {
		return System
	}
	return Actor(GitHubActorPrefix + f.Login)
}

// Delivered is what a push has achieved.
type Delivered struct {
	// URL is that of its pull request, and LeftToDo says why there is none.
	URL, LeftToDo, Description string
	Draft                      bool
}
