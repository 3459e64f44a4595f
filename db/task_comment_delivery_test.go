package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func (f *fixture) say(task model.Task, body string) model.Comment {
	return dbtest.Must(f.CreateComment(db.WithActor(f.T.Context(), model.User), task.ID, dbtest.Set[model.CommentFields](dbtest.Fields{"body": body, "now": true})))
}

// hear stores a run's journal, in which it has named its session.
func (f *fixture) hear(run model.Run, batch model.JournalBatch) {
	batch.From = dbtest.Must(f.Run(f.T.Context(), run.ID)).JournalOffset
	batch.To, batch.Session = batch.From+1, &model.CLISession{ID: "s"}
	require.NoError(f.T, f.Ingest(f.T.Context(), run.ID, batch))
}

func (f *fixture) prompted(run model.Run) []string {
	return bodiesOf(dbtest.Must(f.Assignment(f.T.Context(), run)).Comments)
}

func (f *fixture) offered(run model.Run) []string {
	return bodiesOf(dbtest.Must(f.CommentsFor(f.T.Context(), run)))
}

func bodiesOf(comments []model.Comment) (bodies []string) {
	for _, c := range comments {
		bodies = append(bodies, c.Body)
	}
	return bodies
}

var answered = model.JournalBatch{Events: []model.Event{{Type: model.EventText, Text: "On it."}}}

func TestCommentThatARunDidNotTakeEarnsAnotherAndOneThatItTookIsNotRepeated(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	before := f.say(task, "before")
	assert.Equal(t, model.CommentNotSent, before.Delivery)
	assert.False(t, before.Now)

	first := f.StartRun(task)
	missed, taken := f.say(task, "missed"), f.say(task, "taken")
	assert.Equal(t, []string{"missed", "taken"}, f.offered(first))
	f.hear(first, model.JournalBatch{DeliveredComments: []string{taken.ID, "removed meanwhile"}})
	f.hear(first, answered)
	assert.Equal(t, []string{"missed"}, f.offered(first))
	dbtest.Must(f.Submit(t.Context(), first.ID, model.SubmissionFields{Summary: "Done."}))
	require.Equal(t, model.TaskTodo, f.End(first, model.Ending{}).Status)

	second := f.StartRun(task)
	assert.Equal(t, []string{"missed"}, f.prompted(second))
	assert.Empty(t, f.offered(second))
	assert.Equal(t, model.CommentSent, dbtest.Must(f.Comment(t.Context(), missed.ID)).Delivery)
	f.hear(second, answered)
	missed = dbtest.Must(f.Comment(t.Context(), missed.ID))
	assert.Equal(t, model.CommentDelivered, missed.Delivery)
	assert.Equal(t, &second.ID, missed.DeliveredRunID)

	f.End(second, model.Ending{Reason: model.ReasonSessionLost})
	fresh := f.StartRun(task)
	assert.Equal(t, []string{"before", "missed", "taken"}, f.prompted(fresh))
	assert.Equal(t, model.TaskDone, f.End(fresh, model.Ending{}).Status)
}

func TestCommentOnAQueuedRunIsInItsPromptOrOfferedAndNeverBoth(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	run := f.StartRun(task)
	early := f.say(task, "early")
	require.Equal(t, []string{"early"}, f.prompted(run))
	f.say(task, "late")
	require.NoError(t, f.NotePrompted(t.Context(), run.ID, early))
	f.hear(run, answered)
	assert.Equal(t, []string{"late"}, f.offered(run))
	assert.Equal(t, &run.ID, dbtest.Must(f.Comment(t.Context(), early.ID)).DeliveredRunID)
}

func TestSubmittedWorkDoesNotGoToReviewIfItsRunFailsBeforeAnsweringAComment(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	run := f.StartRun(task)
	dbtest.Must(f.Submit(t.Context(), run.ID, model.SubmissionFields{Summary: "Done."}))
	f.hear(run, model.JournalBatch{DeliveredComments: []string{f.say(task, "Not yet.").ID}, Events: []model.Event{{Type: model.EventComment}}})
	assert.Equal(t, model.TaskBlocked, f.End(run, model.Ending{Reason: model.ReasonAgentError, Detail: "It failed."}).Status)
}

func TestOnlyThePersonsCommentIsSentAndOnlyToACLI(t *testing.T) {
	f := newFixture(t)
	task := f.NewTask(f.NewWorkspace())
	run := f.StartRun(task)
	byAgent := dbtest.Must(f.CreateComment(db.WithActor(t.Context(), run.Actor()), task.ID, dbtest.Set[model.CommentFields](dbtest.Fields{"body": "Noted."})))
	assert.Equal(t, model.CommentNotSent, byAgent.Delivery)

	require.NoError(t, f.EnsureConnector(t.Context(), "process", "Process"))
	program := dbtest.Must(f.CreateAgent(t.Context(), f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Make", "connectorId": "process", "command": []string{"make"}})))
	task = f.AddTask(dbtest.Fields{"title": "Build", "assigneeAgentId": program.ID, "workspaceId": f.NewWorkspace().ID})
	run = f.StartRun(task)
	assert.Equal(t, model.CommentNotSent, f.say(task, "Faster.").Delivery)
	assert.Equal(t, model.TaskDone, f.End(run, model.Ending{}).Status)
}
