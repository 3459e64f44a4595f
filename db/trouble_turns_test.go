package db_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

// probeIsDue lets time pass until the connector's pause has just ended.
func (f *fixture) probeIsDue() { f.passTimeTo(f.claude().ProbeAt.Time()) }

func (f *fixture) passTimeTo(then time.Time) {
	shift := "'-" + strconv.FormatFloat(time.Until(then).Seconds()+1, 'f', 3, 64) + " seconds'"
	f.Tamper("UPDATE connectors SET probe_at = strftime('%Y-%m-%dT%H:%M:%fZ', probe_at, " + shift + ");" +
		"UPDATE tasks SET retry_at = strftime('%Y-%m-%dT%H:%M:%fZ', retry_at, " + shift + ")")
}

// nextProbe lets time pass until a task is ready, and starts that.
func (f *fixture) nextProbe() model.Run {
	for {
		if id := dbtest.Must(f.NextReady(f.T.Context(), nil)); id != "" {
			return dbtest.Must(f.Claim(f.T.Context(), id, dbtest.NewClaim()))
		}
		next := dbtest.Must(f.NextUnpause(f.T.Context(), time.Now()))
		require.NotZero(f.T, next)
		f.passTimeTo(next)
	}
}

func (f *fixture) callTools(run model.Run, count int) model.Run {
	var calls []model.Event
	for i := range count {
		calls = append(calls, model.Event{Type: model.EventToolCall, Text: "Bash", CallID: new(strconv.Itoa(i))})
	}
	return f.Spend(run, 1000, 0.1, calls...)
}

func (f *fixture) startReply() model.Run {
	return dbtest.Must(f.ClaimReply(f.T.Context(), dbtest.Must(f.ReadyWakes(f.T.Context()))[0], dbtest.NewClaim()))
}

func (f *fixture) endReply(run model.Run, ending model.Ending) {
	require.True(f.T, dbtest.Must(f.EndRun(f.T.Context(), run.ID, ending, dbtest.Handoff)))
}

func (f *fixture) askAgentOf(task model.Task) {
	dbtest.Must(f.SendDirect(db.WithActor(f.T.Context(), model.User), f.Acme.ID, *task.AssigneeAgentID, "How is it going?"))
}

func TestTasksTakeTurnsToProbe(t *testing.T) {
	f := withLongPauses(t)
	for range 3 {
		f.NewTask(f.NewWorkspace())
	}
	var probes []string
	for range 6 {
		probes = append(probes, f.End(f.nextProbe(), outage).Key)
	}
	assert.Equal(t, []string{"ACME-1", "ACME-2", "ACME-3", "ACME-1", "ACME-2", "ACME-3"}, probes)
}

func TestAReplyThatHasFailedLetsATaskProbe(t *testing.T) {
	f := withLongPauses(t)
	task := f.NewTask(f.NewWorkspace())
	f.askAgentOf(task)
	f.endReply(f.startReply(), outage)
	f.probeIsDue()
	require.Empty(t, dbtest.Must(f.ReadyWakes(t.Context())))

	f.End(f.StartRun(task), outage)
	f.probeIsDue()
	require.Len(t, dbtest.Must(f.ReadyWakes(t.Context())), 1)
}

func TestATaskWhoseAnswerAlwaysBreaksOffAfterAToolCallStops(t *testing.T) {
	f := withLongPauses(t)
	f.NewTask(f.NewWorkspace())
	for range model.TroubleUnavailable.MaxFalseAlarms() {
		require.Equal(t, model.TaskTodo, f.End(f.callTools(f.nextProbe(), 2), outage).Status)
	}
	task := f.End(f.callTools(f.nextProbe(), 2), outage)
	require.Equal(t, model.TaskBlocked, task.Status)
	assert.Contains(t, *task.BlockedReason, "17 times in a row")
}

func TestATaskThatGetsOnBetweenOutagesGoesOn(t *testing.T) {
	f := withLongPauses(t)
	f.NewTask(f.NewWorkspace())
	for range model.TroubleUnavailable.MaxFalseAlarms() + 2 {
		require.Equal(t, model.TaskTodo, f.End(f.callTools(f.nextProbe(), model.CallsOfProgress), outage).Status)
	}
}

func TestAReplyWhoseAnswerAlwaysBreaksOffIsGivenUp(t *testing.T) {
	f := withLongPauses(t)
	task := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"status": "backlog"})
	f.askAgentOf(task)
	for range model.TroubleUnavailable.MaxFalseAlarms() {
		f.endReply(f.callTools(f.startReply(), 1), outage)
		f.probeIsDue()
	}
	last := f.callTools(f.startReply(), 1)
	f.endReply(last, outage)
	f.pausesPass()
	assert.Empty(t, dbtest.Must(f.ReadyWakes(t.Context())))
	assert.Contains(t, dbtest.Must(f.Run(t.Context(), last.ID)).Detail, "this reply 17 times")
}

func TestAProbeThatHangsProlongsItsOutage(t *testing.T) {
	f := withLongPauses(t)
	task := f.NewTask(f.NewWorkspace())
	f.End(f.StartRun(task), outage)
	probe := f.nextProbe()
	f.Tamper(`UPDATE connectors SET trouble_since = '2020-01-01T00:00:00.000Z', probe_at = '2020-01-01T00:00:05.000Z' WHERE trouble <> '';
		UPDATE runs SET created_at = '2020-01-01T00:00:06.000Z' WHERE ended_at IS NULL`)
	assert.Equal(t, model.TroubleUnavailable, f.claude().Trouble)
	f.End(probe, outage)
	assert.Len(t, f.pendingApprovals(), 1, "the person is told of an outage that has lasted")
}

func TestResumingATaskTriesTheConnectorOfItsReviewer(t *testing.T) {
	f := withLongPauses(t)
	reviewer := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"status": "backlog"}).AssigneeAgentID
	task := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"reviewerAgentId": reviewer})
	work := f.Spend(f.StartRun(task), 1, 0)
	f.End(work, model.Ending{})
	f.End(*dbtest.Must(f.ClaimStage(t.Context(), work.OperationID, dbtest.NewClaim())), outage)
	f.requireWait(model.WaitProvider, task)

	dbtest.Must(f.Resume(t.Context(), task.ID, model.Resumption{}))
	assert.Len(t, dbtest.Must(f.ReadyStages(t.Context())), 1)
}
