package api

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agentco/agentco/db/model"
)

// ReviewReport is a reviewer's result.
type ReviewReport struct {
	Verdicts []model.Finding `json:"verdicts" doc:"Exactly one for each criterion that is a sentence."`
}

// Feedback goes back to an agent with its work.
type Feedback struct {
	Body            string `json:"body,omitempty" text:"prose" doc:"Becomes a comment."`
	AssigneeAgentID string `json:"assigneeAgentId,omitempty" doc:"Another agent to get the work, which starts from the handoff."`
}

// CommentBatch is comments that are stored all or none.
type CommentBatch struct {
	Comments []changes[model.CommentFields] `json:"comments" minItems:"1" maxItems:"200"`
}

// Commit is the person's say on the commit that a merge or a revert makes.
type Commit struct {
	Message string `json:"message,omitempty" text:"own" doc:"Replaces the message that it would have."`
}

// MergeWait says how long a request waits for its merge.
type MergeWait struct {
	Wait int `query:"wait" minimum:"0" maximum:"3600" default:"20" doc:"How many seconds to wait for the commit to land. After that it goes on as the task's operation."`
}

// Resolve restores a wait of 0. In a request with a body, huma gives every zero its default.
func (w *MergeWait) Resolve(ctx huma.Context) []error {
	if seconds, err := strconv.Atoi(ctx.Query("wait")); err == nil {
		w.Wait = seconds
	}
	return nil
}

func (w *MergeWait) patience() time.Duration { return time.Duration(w.Wait) * time.Second }

func (a *api) reviewRoutes() {
	s := a.Store
	runRequest(a, "submission", "submit-work", "Store the result of a live work run", 0,
		func(ctx context.Context, runID string, in model.SubmissionFields) (model.Submission, error) {
			return a.Folders.Submit(ctx, runID, in)
		})
	runRequest(a, "verdicts", "report-review", "Store the verdicts of a live review run", 0,
		func(ctx context.Context, runID string, in ReviewReport) (model.Review, error) {
			return s.Report(ctx, runID, in.Verdicts)
		})
	listRoute(a, "/tasks/{id}/submissions", "List a task's submissions, newest first", s.Submissions)
	listRoute(a, "/tasks/{id}/reviews", "List a task's reviews, newest first", s.Reviews)

	handle(a, route{"POST /tasks/{id}/review", "review-again", "Review a task's last submission again, without redoing it", writers, http.StatusCreated},
		func(ctx context.Context, _ *Ref) (model.Operation, error) {
			if err := a.Folders.Refresh(ctx, target(ctx), true); err != nil {
				return model.Operation{}, err
			}
			return s.ReviewAgain(ctx, target(ctx))
		})
	handle(a, route{"POST /tasks/{id}/send-back", "send-back", "Return submitted work to its agent, with the new comments and what its review found", writers, 0},
		func(ctx context.Context, in *optionalBody[Feedback]) (task model.Task, err error) {
			err = a.Folders.Reviewing(ctx, target(ctx), func() (err error) {
				task, err = s.SendBack(ctx, target(ctx), in.body().Body, in.body().AssigneeAgentID)
				return err
			})
			return task, err
		})
	handle(a, route{"POST /tasks/{id}/comment-batches", "create-comments", "Add several comments, such as those on a diff, which the agent gets together", writers, http.StatusCreated},
		func(ctx context.Context, in *bodyOf[CommentBatch]) (created model.List[model.Comment], err error) {
			var edits []model.Edit[model.CommentFields]
			for _, comment := range in.Body.Comments {
				edits = append(edits, comment.apply)
			}
			err = a.Folders.Reviewing(ctx, target(ctx), func() (err error) {
				created.Items, err = s.CreateComments(ctx, target(ctx), edits)
				return err
			})
			return created, err
		})
	handle(a, route{"POST /tasks/{id}/accept", "accept-task", "Accept submitted work, and merge its branch or push it for a pull request", writers, 0},
		func(ctx context.Context, in *struct {
			Ref
			SecretsConsent
			MergeWait
			Body *Commit
		}) (model.Task, error) {
			if err := in.checkScope(ctx); err != nil {
				return model.Task{}, err
			}
			if err := a.Folders.CheckAccept(ctx, target(ctx), in.AllowSecrets, false); err != nil {
				return model.Task{}, err
			}
			return a.Accept(ctx, target(ctx), cmp.Or(in.Body, &Commit{}).Message, in.patience())
		})
	handle(a, route{"POST /tasks/{id}/revert", "revert-task", "Take a merged task back with a new commit, and cancel it", writers, 0},
		func(ctx context.Context, in *struct {
			Ref
			MergeWait
			Body *Commit
		}) (model.Task, error) {
			return a.Revert(ctx, target(ctx), cmp.Or(in.Body, &Commit{}).Message, in.patience())
		})
}
