package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var reviews = NewTable[model.Review]("reviews", "review", `
	SELECT r.seq, r.id, r.company_id, r.task_id, r.submission_id, r.operation_id, r.verdicts, r.outdated, r.created_at, r.updated_at,
		(SELECT `+shownReviewStatus+` FROM reviews WHERE seq = r.seq) AS status
	FROM reviews r JOIN submissions s ON s.id = r.submission_id JOIN runs run ON run.id = s.run_id AND run.rewind_id IS NULL`)

// Reviews lists a task's reviews, newest first.
func (s *Store) Reviews(ctx context.Context, taskID string, page model.Page) (model.List[model.Review], error) {
	return reviews.Page(ctx, s, sqlite.Filter{NewestFirst: true}.And("r.task_id = ?", taskID), page)
}

func (t *Tx) reviewOf(operationID string) (*model.Review, error) {
	return reviews.Find(t, "r.operation_id = ?", operationID)
}

func (t *Tx) saveReview(op model.Operation, review model.Review) (model.Review, error) {
	return reviews.SaveSaying(t, review.ID, sqlite.Columns{
		"company_id": op.CompanyID, "task_id": op.TaskID, "submission_id": review.SubmissionID, "operation_id": op.ID,
		"status": review.Status, "verdicts": review.Verdicts, "outdated": review.Outdated,
	}, review.InWords(op.TaskKey), op.About())
}

// Report stores the verdicts of a live review run: exactly one for each sentence.
func (s *Store) Report(ctx context.Context, runID string, findings []model.Finding) (model.Review, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Review, error) {
		run, err := t.decidingRun(runID, model.StepReview, "report a review")
		if err != nil {
			return model.Review{}, err
		}
		op, err := Operations.Get(t, run.OperationID)
		if err != nil {
			return model.Review{}, err
		}
		review, err := t.reviewOf(op.ID)
		if err != nil {
			return model.Review{}, err
		}
		if err := review.Apply(findings, run); err != nil {
			return model.Review{}, err
		}
		return t.saveReview(op, *review)
	})
}
