package db

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// concluded reports whether the agent of a live run has said how the run ends.
// Until it has, the end of its turn earns it a reminder.
func (t *Tx) concluded(run model.Run) (bool, error) {
	switch run.Step {
	case model.StepWork:
		said, err := sqlite.Scalar[bool](t, "SELECT obstacle <> '' OR EXISTS (SELECT 1 FROM submissions WHERE run_id = ?1) FROM runs WHERE id = ?1", run.ID)
		if said || err != nil {
			return said, err
		}
		return t.awaitsOthers(run)
	case model.StepReview:
		review, err := t.reviewOf(run.OperationID)
		return review == nil || len(review.Pending(false)) == 0, err
	default:
		return true, nil
	}
}

// submitLastText makes a submission of the last text of a run that ended well without one.
func (t *Tx) submitLastText(run model.Run) (model.Submission, error) {
	values := sqlite.ColumnsOf(model.SubmissionFields{Summary: run.Result})
	if run.ConnectorID == process.Kind {
		// That is how a process agent submits.
		return t.saveSubmission(run, values, run.AgentName+" submitted "+run.TaskKey)
	}
	notice := model.Event{Type: "notice", Text: run.AgentName + " did not submit its work, so its last text counts as the result."}
	if err := t.transcribe(run, model.System, notice); err != nil {
		return model.Submission{}, err
	}
	return t.saveSubmission(run, values.With("from_last_text", true), run.AgentName+" ended "+run.TaskKey+" without submitting")
}

// A rewound run's submission is gone with it.
var Submissions = NewTable[model.Submission]("submissions", "submission", `
	SELECT r.*, run.agent_name, run.end_commit AS checkpoint FROM submissions r JOIN runs run ON run.id = r.run_id AND run.rewind_id IS NULL`)

// Submissions lists a task's submissions, newest first.
func (s *Store) Submissions(ctx context.Context, taskID string, page model.Page) (model.List[model.Submission], error) {
	return Submissions.Page(ctx, s, sqlite.Filter{NewestFirst: true}.And("r.task_id = ?", taskID), page)
}

// currentSubmission selects the id of the submission of task r's last work run that started.
// Work that could not be committed is not on its branch, so there is none of it to accept.
const currentSubmission = `(SELECT s.id FROM submissions s WHERE s.run_id = (
	SELECT iif(uncommitted, NULL, id) FROM runs WHERE task_id = r.id AND kind = 'work' AND started_at IS NOT NULL AND rewind_id IS NULL ORDER BY seq DESC LIMIT 1))`

// Submit stores the result of a live work run, or replaces what it submitted before.
func (s *Store) Submit(ctx context.Context, runID string, fields model.SubmissionFields) (model.Submission, error) {
	if strings.TrimSpace(fields.Summary) == "" {
		return model.Submission{}, model.Errorf(model.Invalid, "summary is required: say what you did.")
	}
	if err := model.CheckCommitMessage("commitMessage", &fields.CommitMessage); err != nil {
		return model.Submission{}, err
	}
	if err := fields.CheckPullRequest(); err != nil {
		return model.Submission{}, err
	}
	for i, artifact := range fields.Artifacts {
		address, err := url.Parse(artifact.URL)
		switch {
		case (artifact.Path == "") == (artifact.URL == ""):
			return model.Submission{}, model.Errorf(model.Invalid, "artifacts[%d] must have either a path or a url.", i)
		case artifact.Path != "" && !filepath.IsLocal(artifact.Path):
			return model.Submission{}, model.Errorf(model.Invalid, "artifacts[%d].path is %q, and must be a relative path inside the folder of the work.", i, artifact.Path)
		case artifact.URL != "" && (err != nil || (address.Scheme != "http" && address.Scheme != "https")):
			return model.Submission{}, model.Errorf(model.Invalid, "artifacts[%d].url is %q, and must start with http:// or https://.", i, artifact.URL)
		}
	}
	return WritingOnce(ctx, s, func(t *Tx) (model.Submission, error) {
		run, err := t.decidingRun(runID, model.StepWork, "submit work")
		if err != nil {
			return model.Submission{}, err
		}
		for i, artifact := range fields.Artifacts {
			if artifact.Path != "" && leadsOut(run.Folder, artifact.Path) {
				return model.Submission{}, model.Errorf(model.Invalid, "artifacts[%d].path is %q, which a link takes outside the folder of the work. Copy the file into it.", i, artifact.Path)
			}
		}
		if err := t.Exec("UPDATE runs SET obstacle = '' WHERE id = ?", runID); err != nil {
			return model.Submission{}, err
		}
		return t.saveSubmission(run, sqlite.ColumnsOf(fields), run.AgentName+" submitted "+run.TaskKey)
	})
}

// SubmissionOf returns what a run has submitted, or nil.
func (s *Store) SubmissionOf(ctx context.Context, runID string) (*model.Submission, error) {
	return Reading(ctx, s, func(t *Tx) (*model.Submission, error) { return Submissions.Find(t, "r.run_id = ?", runID) })
}

// decidingRun returns a run that may still decide something at a step.
func (t *Tx) decidingRun(runID string, step model.Step, action string) (model.Run, error) {
	run, err := Runs.Get(t, runID)
	if err != nil {
		return run, err
	}
	op, err := Operations.Optional(t, &run.OperationID)
	switch {
	case err != nil:
		return run, err
	case run.Step != step:
		return run, model.Errorf(model.Conflict, "This is a %s run, and only a %s run can %s.", run.Step, step, action)
	case !run.Live() || run.Epoch != model.OrZero(op).Epoch:
		return run, model.Errorf(model.Stale, "This run on %s has been stopped or has ended, so it can no longer %s.", run.TaskKey, action)
	}
	return run, nil
}

func (t *Tx) saveSubmission(run model.Run, values sqlite.Columns, announcement string) (model.Submission, error) {
	id, err := sqlite.Scalar[string](t, "SELECT id FROM submissions WHERE run_id = ?", run.ID)
	if err != nil {
		return model.Submission{}, err
	}
	values = values.With("company_id", run.CompanyID).With("task_id", run.TaskID).With("run_id", run.ID)
	return Submissions.SaveSaying(t, id, values, announcement, run.About())
}

// LastSubmissions returns up to count of a task's submissions, newest first.
func (s *Store) LastSubmissions(ctx context.Context, taskID string, count int) ([]model.Submission, error) {
	return model.UpTo(count, func(page model.Page) (model.List[model.Submission], error) { return s.Submissions(ctx, taskID, page) })
}
