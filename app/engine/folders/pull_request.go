package folders

import (
	"context"
	"errors"

	"github.com/agentco/agentco/db/model"
)

// CanOpenPullRequests reports whether gh is installed.
func (k *Keeper) CanOpenPullRequests() bool { return k.reader("").HasGH() }

// PullRequest pushes the branch of a task in review, and opens a pull request for it unless it has one.
func (k *Keeper) PullRequest(ctx context.Context, taskID string, allowSecrets bool) (model.Task, error) {
	task, err := k.Store.Task(ctx, taskID)
	switch {
	case err != nil:
		return task, err
	case task.Branch == nil || task.SubmissionID == nil || task.Status == model.TaskInProgress:
		return task, model.Errorf(model.Conflict, "%s has no submitted work on a branch. Only a task in a workspace with worktree isolation has one.", task.Key)
	case !k.CanOpenPullRequests():
		return task, model.Errorf(model.Conflict, `A pull request takes GitHub's gh, which is not installed. Install it, and run "gh auth login".`)
	}
	if err := k.Refresh(ctx, taskID, false); err != nil {
		return task, err
	}
	if !allowSecrets {
		if err := k.guardPush(ctx, task); err != nil {
			return task, err
		}
	}
	w, err := k.Store.WorktreeOf(ctx, taskID)
	if err != nil {
		return task, err
	}
	submissions, err := k.Store.Submissions(ctx, taskID, model.Page{Limit: 1})
	if err != nil {
		return task, err
	}
	pushing, cancel := context.WithTimeout(ctx, networkPatience)
	defer cancel()
	url, pushed, err := k.push(pushing, *w, task, submissions.Items[0].Summary)
	if pushed != "" {
		err = errors.Join(err, k.Store.NotePullRequest(ctx, *w, url, pushed))
	}
	if err != nil {
		return task, refusal("No pull request was opened for "+task.Key, err)
	}
	return k.Store.Task(ctx, taskID)
}

func (k *Keeper) push(ctx context.Context, w model.Worktree, task model.Task, body string) (url, pushed string, err error) {
	tree, err := k.gitWorktree(ctx, w)
	if err != nil {
		return "", "", err
	}
	message, err := k.commitMessage(ctx, task.ID, branchWork(w, tree.Saved))
	if err != nil {
		return "", "", err
	}
	git := k.reader(w.WorkspaceID)
	pushed, err = git.Push(ctx, tree, tree.Saved, message)
	if err != nil {
		return "", "", err
	}
	url, err = git.PullRequest(ctx, tree, task.Key+": "+task.Title, body)
	return url, pushed, err
}
