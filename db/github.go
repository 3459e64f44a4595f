package db

import (
	"cmp"
	"context"
	"fmt"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Followed returns what has to be looked at on GitHub. A company that is not active has nothing.
func (s *Store) Followed(ctx context.Context) (model.Followed, error) {
	const active = "(SELECT status FROM companies WHERE id = r.company_id) = 'active'"
	return Reading(ctx, s, func(t *Tx) (followed model.Followed, err error) {
		followed.PullRequests, err = sqlite.All[model.FollowedPullRequest](t, `SELECT r.id AS task_id, r.company_id, p.url, p.pushed || p.submission_id || r.status AS version
			FROM pull_requests p INDEXED BY pull_requests_open CROSS JOIN tasks r ON r.id = p.id WHERE p.state = 'open' AND r.status `+IsOpen+" AND "+active)
		if err != nil {
			return followed, err
		}
		followed.Workspaces, err = Workspaces.Where(t, "r.issue_label <> '' AND "+active)
		if err != nil {
			return followed, err
		}
		followed.Retried, err = sqlite.Scalar[string](t, "SELECT coalesce(max(updated_at), '') FROM approvals INDEXED BY approvals_github WHERE kind = 'github' AND status = 'approved'")
		return followed, err
	})
}

// openTrouble selects the approvals about a subject that wait, or that the person has dismissed while it was still broken.
const openTrouble = "r.kind = 'github' AND r.subject_id = ? AND (r.status = 'pending' OR r.status = 'denied' AND NOT r.details ->> 'mended')"

// NoteGitHubTrouble puts a trouble into a company's inbox, once for as long as it lasts.
func (s *Store) NoteGitHubTrouble(ctx context.Context, companyID string, trouble model.GitHubTrouble) error {
	return s.Write(ctx, func(t *Tx) error {
		wanted := trouble.Approval(companyID)
		told, err := Approvals.Find(t, openTrouble+" AND r.company_id = ? AND r.title = ?", trouble.Subject, companyID, wanted.Title)
		if told != nil || err != nil {
			return err
		}
		if err := t.withdrawApprovals(openTrouble+" AND r.company_id = ?", trouble.Subject, companyID); err != nil {
			return err
		}
		_, err = t.requestApproval(wanted)
		return err
	})
}

// NoteGitHubWorks ends the trouble of a host or a workspace, if it has any, and lets the pushes that wait go on.
func (s *Store) NoteGitHubWorks(ctx context.Context, subject string) error {
	told, err := Reading(ctx, s, func(t *Tx) (*model.Approval, error) { return Approvals.Find(t, openTrouble, subject) })
	if told == nil {
		return err
	}
	return s.Write(ctx, func(t *Tx) error { return t.endGitHubTrouble(subject) })
}

func (t *Tx) endGitHubTrouble(subject string) error {
	if err := t.withdrawApprovals(openTrouble, subject); err != nil {
		return err
	}
	if err := t.Exec(`UPDATE approvals AS r SET details = '{"mended":true}' WHERE `+openTrouble, subject); err != nil {
		return err
	}
	return t.retryMerges("remote_trouble <> ''")
}

// TakenIssues returns the keys of the issues that have become tasks of a company.
func (s *Store) TakenIssues(ctx context.Context, companyID string) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, "SELECT key FROM taken_issues WHERE company_id = ?", companyID)
	})
}

// TakeIssue makes the task of an issue that has a workspace's label, unless that has been done. With a doubt, which
// says who lacks write access, the task has none of the issue's words and waits in the backlog until the person has read them.
func (s *Store) TakeIssue(ctx context.Context, watching model.Workspace, issue model.Issue, doubt string) error {
	return s.Write(ctx, func(t *Tx) error {
		w, err := Workspaces.Optional(t, &watching.ID)
		if w == nil || w.IssueLabel != watching.IssueLabel {
			return err
		}
		isNew, err := sqlite.Scalar[bool](t, "INSERT OR IGNORE INTO taken_issues VALUES (?, ?) RETURNING 1", w.CompanyID, issue.Key)
		if !isNew {
			return err
		}
		agentID, err := t.issueAgent(&w.ID)
		if err != nil {
			return err
		}
		task, err := t.saveIssue(w.CompanyID, issue, func(f *model.TaskFields) error {
			f.WorkspaceID, f.Title, f.Description = &w.ID, fmt.Sprintf("Issue #%d", issue.Number), "Its text waits in the inbox: "+issue.URL
			if doubt == "" {
				f.Title, f.Description, f.AssigneeAgentID = titleOf(issue), issue.Description(), agentID
			}
			return nil
		})
		if err != nil || doubt == "" {
			return err
		}
		_, err = t.requestApproval(model.IssueApproval(task, issue, doubt))
		return err
	})
}

func titleOf(issue model.Issue) string {
	return cmp.Or(model.OneLine(issue.Title, 300), fmt.Sprintf("Issue #%d", issue.Number))
}

// issueAgent returns the agent that gets the issues of a workspace, or nil.
func (t *Tx) issueAgent(workspaceID *string) (*string, error) {
	return sqlite.Scalar[*string](t, "SELECT a.id FROM workspaces w JOIN agents a ON a.id = w.issue_agent_id WHERE w.id = ? AND a.status <> 'terminated'", workspaceID)
}

// CreateTaskOfIssue stores a new task whose title is the address of an issue, which takes its place. It goes
// to a workspace unless it names another.
func (s *Store) CreateTaskOfIssue(ctx context.Context, companyID string, workspaceID *string, issue model.Issue, edit model.Edit[model.TaskFields]) (model.Task, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Task, error) {
		same, err := Tasks.Find(t, "r.issue_url = ? AND r.company_id = ? AND r.status "+IsOpen, issue.URL, companyID)
		if err != nil {
			return model.Task{}, err
		}
		if same != nil {
			return *same, model.Errorf(model.Conflict, "The issue %s is the task %s already.", issue.URL, same.Key)
		}
		if err := t.Exec("INSERT OR IGNORE INTO taken_issues VALUES (?, ?)", companyID, issue.Key); err != nil {
			return model.Task{}, err
		}
		return t.saveIssue(companyID, issue, func(f *model.TaskFields) error {
			err := edit(f)
			if !model.IsBlank(f.Description) {
				f.Description += "\n\n"
			}
			f.Title, f.Description, f.WorkspaceID = titleOf(issue), f.Description+issue.Description(), cmp.Or(f.WorkspaceID, workspaceID)
			return err
		})
	})
}

func (t *Tx) saveIssue(companyID string, issue model.Issue, edit model.Edit[model.TaskFields]) (model.Task, error) {
	task, err := t.SaveTask(model.NewTask(companyID), edit)
	if err != nil {
		return task, err
	}
	task.IssueURL = &issue.URL
	for _, f := range issue.Comments {
		if err := t.addFeedback(task, f); err != nil {
			return task, err
		}
	}
	return task, Tasks.Update(t, task.ID, sqlite.Columns{"issue_url": issue.URL})
}

func (t *Tx) applyIssueAnswer(a model.Approval, task model.Task, issue model.Issue) error {
	if a.Status == model.ApprovalDenied {
		return t.CancelTask(task)
	}
	agentID, err := t.issueAgent(task.WorkspaceID)
	if err != nil {
		return err
	}
	if err := t.addComment(task, model.User, a.Answer); err != nil {
		return err
	}
	_, err = t.SaveTask(task, func(f *model.TaskFields) error {
		f.Title, f.Description, f.AssigneeAgentID = titleOf(issue), issue.Description(), cmp.Or(f.AssigneeAgentID, agentID)
		return nil
	})
	return err
}
