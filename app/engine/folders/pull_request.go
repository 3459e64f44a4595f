package folders

import (
	"context"
	"errors"

	"github.com/agentco/agentco/db/model"
)

// CanOpenPullRequests reports whether gh is installed.
func (fm *Manager) CanOpenPullRequests() bool { return fm.reader("").HasGH() }

// PullRequest pushes the branch of a task in review, and opens a pull request for it unless it has one.
func (fm *Manager) PullRequest(ctx context.Context, taskID string, allowSecrets bool) (model.Task, error) {
	task, err := fm.Store.Task(ctx, taskID)
	switch {
	case err != nil:
		return task, err
	case task.Branch == nil || task.SubmissionID == nil || task.Status == model.TaskInProgress:
		return task, model.Errorf(model.Conflict, "%s has no submitted work on a branch. Only a task in a workspace with worktree isolation has one.", task.Key)
	case !fm.CanOpenPullRequests():
		return task, model.Errorf(model.Conflict, `A pull request takes GitHub's gh, which is not installed. Install it, and run "gh auth login".`)
	}
	if err := fm.Refresh(ctx, taskID, false); err != nil {
		return task, err
	}
	if !allowSecrets {
		if err := fm.guardPush(ctx, task); err != nil {
			return task, err
		}
	}
	w, err := fm.Store.WorktreeOf(ctx, taskID)
	if err != nil {
		return task, err
	}
	submissions, err := fm.Store.Submissions(ctx, taskID, model.Page{Limit: 1})
	if err != nil {
		return task, err
	}
	pushing, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	url, pushed, err := fm.push(pushing, *w, task, submissions.Items[0].Summary)
	if pushed != "" {
		err = errors.Join(err, fm.Store.NotePullRequest(ctx, *w, url, pushed))
	}
	if err != nil {
		return task, refusal("No pull request was opened for "+task.Key, err)
	}
	return fm.Store.Task(ctx, taskID)
}

func (fm *Manager) push(ctx context.Context, w model.Worktree, task model.Task, body string) (url, pushed string, err error) {
	tree, err := fm.gitWorktree(ctx, w)
	if err != nil {
		return "", "", err
	}
	message, err := fm.commitMessage(ctx, task.ID, branchWork(w, tree.Saved))
	if err != nil {
		return "", "", err
	}
	git := fm.reader(w.WorkspaceID)
	pushed, err = git.Push(ctx, tree, tree.Saved, message)
	if err != nil {
		return "", "", err
	}
	url, err = git.PullRequest(ctx, tree, task.Key+": "+task.Title, body)
	return url, pushed, err
}
