package db

import (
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
		return t.awaits(run)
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
