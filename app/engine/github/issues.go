package github

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// issuesAtOnce bounds the requests of one look. The next follows soon.
const issuesAtOnce = 20

// lookAtLabel makes tasks of the new issues that have a workspace's label. What only the person can mend goes to the inbox.
func (f *Follower) lookAtLabel(ctx context.Context, w model.Workspace) (host string, changed bool, err error) {
	repo, onGitHub := f.Folders.GitHubOf(ctx, w.RealPath, w.BaseBranch)
	err = errors.New("its folder has no remote on GitHub, or on a host that gh is signed in to")
	if onGitHub {
		changed, err = f.takeIssues(ctx, w, repo)
	}
	if err == nil {
		return repo.Host, changed, f.Store.NoteGitHubWorks(ctx, w.ID)
	}
	if onGitHub && !forge.IsRefusal(err) && !errors.Is(err, forge.ErrNoGH) || ctx.Err() != nil {
		return repo.Host, changed, err
	}
	return "", changed, f.noteUnwatchable(ctx, w, err)
}

func (f *Follower) noteUnwatchable(ctx context.Context, w model.Workspace, cause error) error {
	trouble := model.GitHubTrouble{Subject: w.ID, Title: "The issues of " + w.Name + " cannot be read", Cause: folders.Sentence("Its label cannot be watched", cause)}
	return f.Store.NoteGitHubTrouble(ctx, w.CompanyID, trouble)
}

func (f *Follower) takeIssues(ctx context.Context, w model.Workspace, repo forge.Repository) (changed bool, err error) {
	labelled, err := f.Forge.Labelled(ctx, repo, w.IssueLabel)
	if err != nil {
		return false, err
	}
	taken, err := f.Store.TakenIssues(ctx, w.CompanyID)
	if err != nil {
		return false, err
	}
	labelled = slices.DeleteFunc(labelled, func(issue forge.Issue) bool { return slices.Contains(taken, issue.Key(repo.Host)) })
	writers := f.writersOf(repo)
	for i, issue := range labelled[:min(len(labelled), issuesAtOnce)] {
		doubt, err := f.doubtAbout(ctx, writers, issue, w.IssueLabel)
		if err != nil {
			return i > 0, err
		}
		whole, err := f.withComments(ctx, writers, issue)
		if err != nil {
			return i > 0, err
		}
		if err := f.Store.TakeIssue(ctx, w, whole, doubt); err != nil {
			return i > 0, err
		}
	}
	return len(labelled) > 0, nil
}

// doubtAbout says why an issue must not start an agent by itself, or returns "". Its author can edit it after
// it has been labelled, and a label takes less than write access.
func (f *Follower) doubtAbout(ctx context.Context, writers writers, issue forge.Issue, label string) (string, error) {
	if trusted, err := writers.has(ctx, issue.User); !trusted || err != nil {
		return "Its author has no write access.", err
	}
	labeller, err := f.Forge.Labeller(ctx, forge.Item{Repository: writers.repo, Number: issue.Number}, label)
	if err != nil {
		return "", err
	}
	if trusted, err := writers.has(ctx, labeller); !trusted || err != nil {
		return "Its label was not put there by someone with write access.", err
	}
	return "", nil
}

// withComments returns an issue with what people with write access have said of it.
func (f *Follower) withComments(ctx context.Context, writers writers, issue forge.Issue) (model.Issue, error) {
	whole := model.Issue{
		Key: issue.Key(writers.repo.Host), URL: issue.URL, Number: issue.Number, Title: forge.Visible(issue.Title), Body: forge.Visible(issue.Body), Login: issue.User.Login,
	}
	remarks, err := f.Forge.Conversation(ctx, forge.Item{Repository: writers.repo, Number: issue.Number})
	if err != nil {
		return whole, err
	}
	left := 0
	for _, remark := range remarks {
		trusted, err := writers.has(ctx, remark.User)
		if err != nil {
			return whole, err
		}
		if trusted {
			whole.Comments = append(whole.Comments, model.Feedback{Login: remark.User.Login, Comment: model.CommentFields{Body: remark.Body}})
		} else {
			left++
		}
	}
	if left > 0 {
		said := fmt.Sprintf("Comments of the issue that are left out, since their authors have no write access: %d.", left)
		whole.Comments = append(whole.Comments, model.Feedback{Comment: model.CommentFields{Body: said}})
	}
	return whole, nil
}

// CreateTask stores a task of the person's. If its title is the address of an issue that gh can read, it becomes that issue's task.
func (f *Follower) CreateTask(ctx context.Context, companyID string, edit model.Edit[model.TaskFields]) (model.Task, error) {
	var wanted model.TaskFields
	if err := edit(&wanted); err != nil {
		return model.Task{}, err
	}
	item, ok := forge.ParseIssue(wanted.Title)
	if !ok || !f.Forge.Installed() || !f.Forge.Knows(ctx, item.Host) {
		return f.Store.CreateTask(ctx, companyID, edit)
	}
	if task, replayed, err := db.Replay[model.Task](ctx, f.Store); replayed || err != nil {
		return task, err
	}
	issue, err := f.readIssue(ctx, item)
	if err != nil {
		return model.Task{}, model.Errorf(model.Conflict, "%s", folders.Sentence(fmt.Sprintf("The issue %s#%d cannot be read", item.FullName(), item.Number), err))
	}
	workspaceID, err := f.workspaceOf(ctx, companyID, item.Repository)
	if err != nil {
		return model.Task{}, err
	}
	return f.Store.CreateTaskOfIssue(ctx, companyID, workspaceID, issue, edit)
}

func (f *Follower) readIssue(ctx context.Context, item forge.Item) (model.Issue, error) {
	issue, err := f.Forge.Issue(ctx, item)
	if err != nil {
		return model.Issue{}, err
	}
	if issue.Pull != nil {
		return model.Issue{}, errors.New("it is a pull request")
	}
	return f.withComments(ctx, f.writersOf(item.Repository), issue)
}

// workspaceOf returns the only workspace of a company that is in a repository, or nil.
func (f *Follower) workspaceOf(ctx context.Context, companyID string, repo forge.Repository) (*string, error) {
	all, err := model.All(func(page model.Page) (model.List[model.Workspace], error) {
		return f.Store.Workspaces(ctx, companyID, page)
	})
	fitting := slices.DeleteFunc(all, func(w model.Workspace) bool {
		own, _ := f.Folders.GitHubOf(ctx, w.RealPath, w.BaseBranch)
		return !own.Is(repo)
	})
	if len(fitting) != 1 {
		return nil, err
	}
	return &fitting[0].ID, nil
}

// Remote says whether a workspace can have pull requests.
type Remote struct {
	Repository string `json:"repository" doc:"Its repository on GitHub, such as github.com/acme/app. Empty if it has none, or gh does not know its host."`
	GH         bool   `json:"gh" doc:"Whether gh is installed."`
}

// RemoteOf reads that from git's and gh's configuration, and asks no server.
func (f *Follower) RemoteOf(ctx context.Context, workspaceID string) (Remote, error) {
	w, err := f.Store.Workspace(ctx, workspaceID)
	if err != nil {
		return Remote{}, err
	}
	remote := Remote{GH: f.Forge.Installed()}
	if repo, onGitHub := f.Folders.GitHubOf(ctx, w.RealPath, w.BaseBranch); onGitHub {
		remote.Repository = repo.String()
	}
	return remote, nil
}
