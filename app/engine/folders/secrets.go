package folders

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// This file keeps a secret that an agent wrote into its work from being merged or pushed unasked.

// FoundSecret is a secret in a task's work.
type FoundSecret struct {
	Name        string `json:"name"`
	Path        string `json:"path" doc:"The file that has it in its content or its name; empty for the message of a commit."`
	HistoryOnly bool   `json:"historyOnly" doc:"It is only in earlier commits of the branch. A merge or a pull request leaves those out."`
}

func (f FoundSecret) String() string {
	switch {
	case f.Path == "":
		return f.Name + " in the message of a commit"
	case f.HistoryOnly:
		return f.Name + " in an earlier version of " + f.Path
	default:
		return f.Name + " in " + f.Path
	}
}

// redactorOf returns what recognises the secrets that a task's agents had.
func (fm *Manager) redactorOf(ctx context.Context, taskID string) (*worker.Redactor, error) {
	runs, err := fm.Store.WorkRuns(ctx, taskID)
	if err != nil {
		return nil, err
	}
	return fm.CLIs.RedactorOf(ctx, runs...)
}

// secretsIn returns the secrets in the files of some work and, if it is a branch, in its history.
func (fm *Manager) secretsIn(ctx context.Context, taskID string, w work) ([]FoundSecret, error) {
	found := []FoundSecret{}
	if len(w.spans) == 0 {
		return found, nil
	}
	redactor, err := fm.redactorOf(ctx, taskID)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	inFiles, err := fm.reader(w.store).SearchChanges(ctx, w.dir, w.spans, redactor.Names)
	if err != nil {
		return nil, err
	}
	for _, match := range inFiles {
		found = append(found, FoundSecret{Name: match.Name, Path: redactor.Replace(match.Path)})
	}
	if !w.isBranch {
		return found, nil
	}
	inHistory, err := fm.reader(w.store).SearchHistory(ctx, w.dir, w.spans[0], redactor.Names)
	if err != nil {
		return nil, err
	}
	for _, match := range inHistory {
		if !slices.Contains(inFiles, match) {
			found = append(found, FoundSecret{Name: match.Name, Path: redactor.Replace(match.Path), HistoryOnly: true})
		}
	}
	return found, nil
}

// secretsOnBranch returns the secrets on a task's branch, if it has one.
func (fm *Manager) secretsOnBranch(ctx context.Context, task model.Task) ([]FoundSecret, error) {
	if task.Branch == nil {
		return nil, nil
	}
	w, err := fm.Store.WorktreeOf(ctx, task.ID)
	if err != nil || w == nil {
		return nil, err
	}
	unmerged, err := fm.unmergedWork(ctx, *w, task.Status == model.TaskInProgress)
	if err != nil {
		return nil, err
	}
	return fm.secretsIn(ctx, task.ID, unmerged)
}

func inFiles(found []FoundSecret) []FoundSecret {
	return slices.DeleteFunc(slices.Clone(found), func(f FoundSecret) bool { return f.HistoryOnly })
}

// permit is the person's consent to merge a secret in one file of one submission.
// It is kept in memory only: after a restart, the person is asked again.
type permit struct {
	submissionID string
	secret       FoundSecret
}

func permitFor(task model.Task, secret FoundSecret) permit {
	if task.SubmissionID == nil {
		return permit{secret: secret}
	}
	return permit{*task.SubmissionID, secret}
}

// CheckAccept refuses to accept work that has secrets in its files. With
// allowSecrets it lets the merge that follows take those that are there now. pushes says that a pull request is asked for.
func (fm *Manager) CheckAccept(ctx context.Context, taskID string, allowSecrets, pushes bool) error {
	task, err := fm.Store.Task(ctx, taskID)
	if err != nil || task.SubmissionID == nil || task.Status == model.TaskDone {
		return err
	}
	// If git fails here, the merge meets that too, and says why.
	found, _ := fm.secretsOnBranch(ctx, task)
	if !allowSecrets {
		task.Pushes = task.Pushes || pushes
		return fm.refuseUnpermitted(task, inFiles(found))
	}
	for _, secret := range inFiles(found) {
		fm.permits.Store(permitFor(task, secret), true)
	}
	return nil
}

func (fm *Manager) refuseUnpermitted(task model.Task, found []FoundSecret) error {
	found = slices.DeleteFunc(found, func(secret FoundSecret) bool {
		_, permitted := fm.permits.Load(permitFor(task, secret))
		return permitted
	})
	if len(found) == 0 {
		return nil
	}
	if task.Pushes {
		return model.Errorf(model.Conflict, `%s was not pushed, since its work has a secret: %s. Send it back to have that taken out, or push it as it is: on its page, or with "agentco task pr %[1]s --allow-secrets".`,
			task.Key, listOf(found))
	}
	return model.Errorf(model.Conflict, `%s was not merged, since its work has a secret: %s. Send it back to have that taken out, or merge it as it is: on its page, or with "agentco task accept %[1]s --allow-secrets".`,
		task.Key, listOf(found))
}

// guardMerge is the check that every merge passes, whoever began it. It refuses
// a draft with secrets in its files that the person has not allowed.
func (fm *Manager) guardMerge(ctx context.Context, task model.Task, w model.Worktree, draft workspace.Merge) error {
	found, err := fm.secretsIn(ctx, task.ID, work{dir: w.Origin, store: w.WorkspaceID, spans: []workspace.Span{{From: draft.Onto, To: draft.Commit}}})
	if err != nil {
		return model.Errorf(model.Conflict, "%s", Sentence(task.Key+" was not merged, since it could not be searched for secrets", err))
	}
	return fm.refuseUnpermitted(task, found)
}

// hasSecretHistory reports whether the commits of a change have secrets that its files have not.
func (fm *Manager) hasSecretHistory(ctx context.Context, w model.Worktree, change workspace.Span) (bool, error) {
	found, err := fm.secretsIn(ctx, w.ID, branchWork(w, change))
	return len(found) > len(inFiles(found)), err
}

func listOf(found []FoundSecret) string {
	const most = 10
	var items []string
	for _, secret := range found[:min(len(found), most)] {
		items = append(items, secret.String())
	}
	if len(found) > most {
		items = append(items, fmt.Sprintf("and %d more", len(found)-most))
	}
	return strings.Join(items, ", ")
}

// WithoutSecrets is for text about a task that has passed through no worker, such as what git says of its files.
func (fm *Manager) WithoutSecrets(ctx context.Context, taskID, text string) string {
	redactor, err := fm.redactorOf(ctx, taskID)
	if err != nil {
		return "(not shown, since the secrets that it may have in it cannot be read)"
	}
	return redactor.Replace(text)
}
