package db

import (
	"context"
	"slices"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// A comment that the person writes during a CLI's work run is sent. A run's last_comment divides the sent
// ones: those up to it are in its prompt, and its worker is offered the rest. A comment is delivered in
// the transaction that stores the journal's word of that, so it is offered until then and never after.

// sentOnTask is a condition on comment r, which the id of a task follows.
const sentOnTask = "r.delivery = 'sent' AND r.task_id = "

// listeningRun returns the live run of a task that takes the person's comments, or nil.
func (t *Tx) listeningRun(task model.Task) (*model.Run, error) {
	if task.CheckoutRunID == nil {
		return nil, nil //nolint:nilnil // There is none.
	}
	return Runs.Find(t, "r.id = ? AND r.kind = 'work' AND (SELECT kind FROM connectors WHERE id = r.connector_id) <> ?", *task.CheckoutRunID, process.Kind)
}

// NotePrompted records that the prompt of a queued work run has the comments up to last, which came after its claim.
func (s *Store) NotePrompted(ctx context.Context, runID string, last model.Comment) error {
	return s.Write(ctx, func(t *Tx) error {
		return t.Exec("UPDATE runs SET last_comment = max(last_comment, ?) WHERE id = ?", last.Seq, runID)
	})
}

// CommentsFor returns the comments that wait for a live work run, oldest first.
func (s *Store) CommentsFor(ctx context.Context, run model.Run) ([]model.Comment, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Comment, error) { return t.commentsFor(run) })
}

func (t *Tx) commentsFor(run model.Run) ([]model.Comment, error) {
	return comments.Where(t, sentOnTask+"? AND r.seq > (SELECT last_comment FROM runs WHERE id = ?) ORDER BY r.seq LIMIT ?", run.TaskID, run.ID, assignedComments)
}

// noteDeliveries marks what a batch shows to have reached a work run's agent. That includes the comments
// in its prompt, once it says or does something.
func (t *Tx) noteDeliveries(run model.Run, batch model.JournalBatch) error {
	if run.Step != model.StepWork {
		return nil
	}
	if slices.ContainsFunc(batch.Events, func(e model.Event) bool { return e.Type == model.EventText || e.Type == model.EventToolCall }) {
		if err := t.deliverPrompted(run); err != nil {
			return err
		}
	}
	if len(batch.DeliveredComments) > 0 {
		if err := t.deliverComments(run, "r.id IN (SELECT value FROM json_each(?))", model.Strings(batch.DeliveredComments)); err != nil {
			return err
		}
	}
	return t.deliverAttachments(run, batch.DeliveredAttachments)
}

func (t *Tx) deliverPrompted(run model.Run) error {
	return t.deliverComments(run, "r.seq <= ?", run.LastComment)
}

// deliverComments marks the sent comments of a run's task that meet a condition. Their updated_at stays,
// since nobody has edited them.
func (t *Tx) deliverComments(run model.Run, condition string, arg any) error {
	delivered, err := comments.Where(t, sentOnTask+"? AND "+condition+" ORDER BY r.seq", run.TaskID, arg)
	if err != nil {
		return err
	}
	for _, c := range delivered {
		if err := t.Exec("UPDATE comments SET delivery = ?, delivered_run_id = ? WHERE id = ?", model.CommentDelivered, run.ID, c.ID); err != nil {
			return err
		}
		if err := t.Announce("comment", c.ID, "updated", "A comment on "+run.TaskKey+" has reached "+run.AgentName, c.About()); err != nil {
			return err
		}
	}
	return nil
}

// owesAnswer reports whether a work run has ended without answering a comment that was written to it: it
// never got the comment, or it was cut short before it had said anything to that.
func (t *Tx) owesAnswer(run model.Run) (bool, error) {
	waiting, err := t.commentsFor(run)
	if err != nil {
		return false, err
	}
	if len(waiting) > 0 || run.Status == model.RunSucceeded {
		return len(waiting) > 0, nil
	}
	// Only the end of the transcript is searched, so a long one ends as fast as a short one.
	last, err := sqlite.Scalar[string](t, `SELECT type FROM (SELECT id, type FROM events WHERE run_id = ? ORDER BY id DESC LIMIT 1000)
		WHERE type IN (?, ?) ORDER BY id DESC LIMIT 1`, run.ID, model.EventComment, model.EventText)
	return last == model.EventComment, err
}
