package model

import (
	"fmt"
	"strings"
)

// GitHubActorPrefix and a login are the author of a comment that came from GitHub.
const GitHubActorPrefix = "github:"

// Issue is one of GitHub's that becomes a task.
type Issue struct {
	// Key tells it from every other, also after its repository has been renamed.
	Key    string `json:"-"`
	URL    string `json:"url"`
	Number int    `json:"number"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Login  string `json:"login"`
	// Comments are those of people with write access.
	Comments []Feedback `json:"-"`
}

// Description is that of its task. It has the address, so that an agent knows whose words these are.
func (i Issue) Description() string {
	return strings.TrimSpace(fmt.Sprintf("From the GitHub issue %s, opened by %s.\n\n%s", i.URL, nameOnGitHub(i.Login), i.Body))
}

func nameOnGitHub(login string) string {
	if login == "" {
		return "a deleted account"
	}
	return OneLine(login, 100)
}

// Outsider is the details of an approval of the kind outsider: an issue, or comments on a pull request.
type Outsider struct {
	URL      string     `json:"url"`
	Issue    *Issue     `json:"issue,omitempty"`
	Comments []Feedback `json:"comments,omitempty"`
}

// IssueApproval asks whether a task may have the text of its issue. why says who lacks write access.
func IssueApproval(task Task, issue Issue, why string) Approval {
	return Approval{
		CompanyID: task.CompanyID, Kind: ApprovalOutsider, TaskID: &task.ID, HoldsTask: true, Details: PayloadOf(Outsider{URL: issue.URL, Issue: &issue}),
		Title: fmt.Sprintf("Issue #%d, by %s", issue.Number, nameOnGitHub(issue.Login)),
		Body:  why + " No agent sees it unless you approve. Deny to cancel " + task.Key + ".\n\n" + Indented(issue.Title+"\n\n"+issue.Body),
	}
}

// CommentsApproval asks whether a task's agent may have what one person has said of its pull request.
func CommentsApproval(task Task, comments []Feedback) Approval {
	parts := []string{nameOnGitHub(comments[0].Login) + " has no write access. Approve to give this to the agent of " + task.Key + ", or deny to drop it."}
	for _, f := range comments {
		text := f.Comment.Body
		if f.Comment.Path != "" {
			text = fmt.Sprintf("%s:%d\n%s\n\n%s", f.Comment.Path, f.Comment.Line, f.Comment.Quote, text)
		}
		parts = append(parts, Indented(text))
	}
	return Approval{
		CompanyID: task.CompanyID, Kind: ApprovalOutsider, TaskID: &task.ID, Details: PayloadOf(Outsider{URL: task.PullRequest.URL, Comments: comments}),
		Title: nameOnGitHub(comments[0].Login) + " has commented on the pull request of " + task.Key, Body: strings.Join(parts, "\n\n---\n\n"),
	}
}

// ForAgents returns an approval without what no agent may read before the person has approved it.
func (a Approval) ForAgents() Approval {
	if a.Kind == ApprovalOutsider {
		a.Body, a.Details = "", nil
	}
	return a
}

// GitHubTrouble is something that keeps Agentco from GitHub, or from another remote, and that the person should know.
type GitHubTrouble struct {
	// Subject is a host, or the id of a workspace.
	Subject, Title, Cause string
}

// SignedOutOf is the trouble of a login that gh lacks, or that has expired.
func SignedOutOf(host string) GitHubTrouble {
	return GitHubTrouble{host, "Sign in to " + host + " with gh", "Pull requests and issues there wait for this:\n\n" + Indented("gh auth login --hostname "+host) +
		"\n\nIf gh has its token from a variable such as `GH_TOKEN`, renew that and restart Agentco."}
}

// TriesBeforeTelling is after how many tries in vain the person is told of a remote's outage. With their pauses, that is about an hour.
const TriesBeforeTelling = 17

// LongOutageOf is the trouble of a host that has not answered for so long.
func LongOutageOf(host string, cause error) GitHubTrouble {
	return GitHubTrouble{host, host + " has been unavailable for a long time", "Pull requests and issues there wait for it.\n\n" + Indented(cause.Error())}
}

// Approval returns its inbox item.
func (trouble GitHubTrouble) Approval(companyID string) Approval {
	return Approval{
		CompanyID: companyID, Kind: ApprovalGitHub, SubjectID: trouble.Subject, Title: Headline(trouble.Title), Details: PayloadOf(map[string]bool{"mended": false}),
		Body: trouble.Cause + "\n\nIt is tried again every few minutes, and this goes when it works. Approve to try it now.",
	}
}

// Followed is what Agentco looks after on GitHub.
type Followed struct {
	PullRequests []FollowedPullRequest
	// Workspaces watch a label.
	Workspaces []Workspace
	// Retried changes when the person asks for another try.
	Retried string
}

// FollowedPullRequest is an open one of an open task.
type FollowedPullRequest struct {
	TaskID, CompanyID, URL string
	// Version changes when it is worth a look at once.
	Version string
}
