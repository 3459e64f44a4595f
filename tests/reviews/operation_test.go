//go:build unix

package reviews_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

var backlog = fields{"status": "backlog"}

func (s *studio) start(task model.Task, options fields) model.Operation {
	s.T.Helper()
	return harness.Post[model.Operation](s, "/tasks/"+task.ID+"/start", options)
}

func (s *studio) resumeOperation(id string, body any) harness.Response {
	return s.Do(http.MethodPost, "/operations/"+id+"/resume", body)
}

func TestBatchStartsAllOrNoneAndEveryTransitionIsLogged(t *testing.T) {
	s := plain(t)
	agent := s.Script("true")
	first, second := s.Assign(agent, backlog), s.Assign(agent, backlog, fields{"criteria": []fields{{"command": "true"}}})
	harness.Post[model.Task](s, s.Path("tasks"), fields{"title": "Nobody's"})
	requireRefusal(t, s.Do(http.MethodPost, s.Path("operations"), fields{"taskIds": []string{first.ID, "ACME-3"}}), model.Conflict, "ACME-3 has no assignee")
	require.Empty(t, harness.List[model.Operation](s, s.Path("operations")))

	batch := harness.Post[model.OperationBatch](s, s.Path("operations"), fields{"taskIds": []string{"acme-1", second.ID}})
	for _, op := range batch.Items {
		require.Equal(t, model.OperationCompleted, s.await(op.ID).Status)
	}
	require.Len(t, harness.Get[model.List[model.Operation]](s, s.Path("operations")+"?batchId="+batch.ID).Items, 2)

	var log string
	for _, event := range harness.List[model.Event](s, s.Path("activity")) {
		if event.OperationID != nil && *event.OperationID == batch.Items[1].ID {
			var data struct{ Status, Stage string }
			_ = json.Unmarshal(event.Data, &data)
			log = string(event.Actor) + " " + event.Type + " " + data.Status + " " + data.Stage + "\n" + log
		}
	}
	for _, line := range []string{
		"user operation.created running queued\nuser operation.updated running work\nuser task.updated todo", "system task.updated in_progress",
		"system run.started", "system submission.created", "system task.updated in_review", "system operation.updated running criteria",
		"system review.updated", "system operation.updated completed",
	} {
		require.Contains(t, log, line)
	}
}

func TestStoppedRunCanNeitherSubmitNorReport(t *testing.T) {
	s := plain(t)
	other := s.As(harness.Post[api.IssuedToken](s, "/tokens", fields{"name": "Another client", "scopes": []string{"write"}}).Secret)
	task := s.Assign(s.Script(holds("working")), fields{"reviewerAgentId": s.reviewer("").ID})
	run, _ := s.held(task, "working")
	harness.Post[model.Operation](other, "/operations/"+run.OperationID+"/stop", nil)
	s.rests(task, model.TaskBlocked)
	requireRefusal(t, s.Do(http.MethodPost, "/runs/"+run.ID+"/submission", fields{"summary": "Late"}), model.Stale, "stopped")
	requireRefusal(t, s.resumeOperation(run.OperationID, nil), model.ResumeNotSafe, "Resume the task instead")

	s.release("working")
	s.must(task, "resume", nil)
	review, _ := s.held(task, "reviewing")
	require.NotEqual(t, run.OperationID, review.OperationID)
	harness.Post[model.Operation](other, "/operations/"+review.OperationID+"/stop", nil)
	require.Equal(t, model.OperationStopped, s.await(review.OperationID).Status)
	require.Equal(t, model.ReviewIncomplete, *s.rests(task, model.TaskInReview).ReviewStatus)

	require.Equal(t, http.StatusOK, s.resumeOperation(review.OperationID, nil).Status)
	s.held(task, "reviewing")
	requireRefusal(t, s.Do(http.MethodPost, "/runs/"+review.ID+"/verdicts", fields{"verdicts": []fields{verdict(1, false)}}), model.Stale, "stopped")
	s.report(task, verdict(1, true))
	require.Equal(t, model.ReviewPassed, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.Len(t, s.reviews(task), 1)
	s.RequireHealthy()
}

func TestOperationStoppedBeforeItsWorkIsResumedAndWorksOnce(t *testing.T) {
	s := plain(t)
	agent := s.Script("echo x >> runs", fields{"status": "paused"})
	task := s.Assign(agent, backlog)
	op := s.start(task, fields{})
	require.Equal(t, model.OperationStopped, harness.Post[model.Operation](s, "/operations/"+op.ID+"/stop", nil).Status)
	harness.Patch[model.Agent](s, "/agents/"+agent.ID, fields{"status": "idle"})
	s.rests(task, model.TaskBlocked)

	require.Equal(t, http.StatusOK, s.resumeOperation(op.ID, nil).Status)
	require.Equal(t, model.OperationCompleted, s.await(op.ID).Status)
	require.Equal(t, "x\n", s.Read("runs"))
	requireRefusal(t, s.resumeOperation(op.ID, nil), model.Conflict, "has completed")
}

func TestExpiredWorkIsNotReviewed(t *testing.T) {
	s := plain(t)
	task := s.rests(s.Assign(s.Script("sleep 600", fields{"timeLimitSeconds": 1}), fields{"criteria": []fields{{"command": "true"}}}), model.TaskBlocked)
	require.Equal(t, "work", s.steps(task))
	require.Empty(t, s.reviews(task))
}

func TestDeadlineStartsNoAgentAndEndsALiveOne(t *testing.T) {
	s := plain(t)
	agent := s.Script("echo x >> runs; " + holds("working"))
	late := s.start(s.Assign(agent, backlog), fields{"deadline": "2020-01-02T04:04:05+01:00"})
	require.Equal(t, model.OperationFailed, late.Status)
	require.Equal(t, "The deadline of ACME-1, 2020-01-02T03:04:05.000Z, has passed.", late.Detail)
	requireRefusal(t, s.resumeOperation(late.ID, nil), model.Conflict, "has passed")

	live, waiting, deadline := s.Assign(agent, backlog), s.Assign(agent, backlog), time.Now().Add(8*time.Second)
	batch := harness.Post[model.OperationBatch](s, s.Path("operations"), fields{"taskIds": []string{live.ID, waiting.ID}, "deadline": deadline})
	run, _ := s.held(live, "working")
	worker := harness.Process(t, *run.WorkerPID)
	s.Kill()
	harness.Until(t, "the worker to keep the deadline alone", func() bool { return !worker.Alive() })
	s.Start()
	for _, op := range batch.Items {
		op = s.await(op.ID)
		require.Equal(t, model.OperationFailed, op.Status)
		require.Contains(t, op.Detail, string(model.At(deadline)))
	}
	require.Equal(t, model.RunExpired, s.Settled(live.ID, model.TaskBlocked).Status)
	require.Contains(t, *s.rests(waiting, model.TaskBlocked).BlockedReason, "deadline")
	require.Equal(t, "x\n", s.Read("runs"))

	s.release("working")
	require.Equal(t, http.StatusOK, s.resumeOperation(batch.Items[1].ID, fields{"deadline": time.Now().Add(time.Hour)}).Status)
	s.rests(waiting, model.TaskDone)
}

func TestOnBusy(t *testing.T) {
	t.Parallel()
	for onBusy, want := range map[string]struct {
		first model.OperationStatus
		file  string
		runs  int
	}{
		"queue":     {model.OperationCompleted, "one\nfirst\nsecond\n", 2},
		"interrupt": {model.OperationStopped, "one\nfirst\nsecond\n", 2},
		"rollback":  {model.OperationStopped, "one\nsecond\n", 1},
	} {
		t.Run(onBusy, func(t *testing.T) {
			s := inGit(t, "shared")
			task := s.Assign(s.Script(`if grep -q Instead; then echo second >> a.txt; else echo first >> a.txt; ` + holds("working") + `fi`))
			run, _ := s.held(task, "working")
			refused := s.act(task, "start", fields{"onBusy": "reject"})
			require.Equal(t, http.StatusConflict, refused.Status)
			requireRefusal(t, refused, model.Busy, "ACME-1 is busy")

			op := s.start(task, fields{"onBusy": onBusy, "message": "Instead, do this."})
			require.Equal(t, model.StageQueued, op.Stage)
			if onBusy == "queue" {
				s.release("working")
			}
			require.Equal(t, want.first, s.await(run.OperationID).Status)
			require.Equal(t, model.OperationCompleted, s.await(op.ID).Status)
			require.Equal(t, want.file, s.Read("a.txt"))
			require.Len(t, s.Runs(task.ID), want.runs)
			s.RequireHealthy()
		})
	}
}

func TestRollbackIsRefusedOutsideGitAndAStopTakesTheQueueAlong(t *testing.T) {
	s := plain(t)
	task := s.Assign(s.Script(holds("working")))
	run, _ := s.held(task, "working")
	requireRefusal(t, s.act(task, "start", fields{"onBusy": "rollback"}), model.Conflict, "git")
	require.Equal(t, &run.ID, s.Task(task.ID).CheckoutRunID)

	queued := s.start(task, fields{})
	s.must(task, "stop", nil)
	require.Equal(t, model.OperationStopped, s.await(queued.ID).Status)
	require.Equal(t, "work", s.steps(s.rests(task, model.TaskBlocked)))
}

func TestRepeatedRequestGetsItsFirstResult(t *testing.T) {
	s := plain(t)
	task := s.Assign(s.Script(holds("working")), backlog)
	send := func(key, path, body string) harness.Response {
		request := s.Request(http.MethodPost, path, body)
		request.Header.Set("Idempotency-Key", key)
		return s.Send(request)
	}
	const body = `{"onBusy": "reject", "deadline": "2099-01-01T00:00:00Z"}`
	start, create := send("a", "/tasks/"+task.ID+"/start", body), send("b", s.Path("tasks"), `{"title": "Once"}`)
	require.Equal(t, http.StatusCreated, start.Status)
	require.Empty(t, start.Header.Get("Idempotent-Replayed"))
	s.held(task, "working")
	s.Kill()
	s.Start()

	for first, again := range map[*harness.Response]harness.Response{
		&start:  send("a", "/tasks/ACME-1/start", `{"deadline":"2099-01-01T00:00:00Z","onBusy":"reject"}`),
		&create: send("b", s.Path("tasks"), `{"title": "Once"}`),
	} {
		require.Equal(t, first.Status, again.Status)
		require.JSONEq(t, string(first.Body), string(again.Body))
		require.Equal(t, "true", again.Header.Get("Idempotent-Replayed"))
	}
	requireRefusal(t, send("a", "/tasks/ACME-1/start", `{"onBusy": "reject", "deadline": "2099-01-02T00:00:00Z"}`), model.Conflict, "different request")
	requireRefusal(t, send("a", "/tasks/ACME-2/start", body), model.Conflict, "different request")
	require.Len(t, harness.List[model.Task](s, s.Path("tasks")), 2)
	require.Len(t, harness.List[model.Operation](s, s.Path("operations")), 1)
}

func TestRepeatedStopLeavesALaterRunAlone(t *testing.T) {
	s := plain(t)
	task := s.Assign(s.Script("true"), fields{"criteria": []fields{{"command": holds("testing")}}})
	run, _ := s.held(task, "testing")
	for _, path := range []string{"/tasks/" + task.ID + "/stop", "/operations/" + run.OperationID + "/stop"} {
		stop := func() harness.Response {
			request := s.Request(http.MethodPost, path, nil)
			request.Header.Set("Idempotency-Key", path)
			return s.Send(request)
		}
		require.Equal(t, http.StatusOK, stop().Status)
		s.rests(task, model.TaskInReview)
		s.must(task, "resume", nil)
		later, _ := s.held(task, "testing")
		require.Equal(t, "true", stop().Header.Get("Idempotent-Replayed"))
		require.Equal(t, &later.ID, s.Task(task.ID).CheckoutRunID)
	}
}

func TestRollbackDuringTheSetUpHasNothingToTakeBack(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"setupCommand": holds("installing")})
	task := s.Assign(s.Script("touch new"))
	s.held(task, "installing")
	op := s.start(task, fields{"onBusy": "rollback"})
	s.release("installing")
	require.Equal(t, model.OperationCompleted, s.await(op.ID).Status)
	require.Equal(t, "setup setup work", s.steps(task))
}

func TestDeadlineHoldsForTheRoundsAndTheMergeThatFollowUnasked(t *testing.T) {
	s := inGit(t, "worktree")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true, "autoSendBack": true})
	s.configure(fields{"checkCommand": "! test -e tries || test $(wc -l < tries) = 3"})
	task := s.Assign(s.Script("echo x >> tries"), backlog, fields{"criteria": []fields{{"command": "test $(wc -l < tries) != 1"}}})
	first := s.start(task, fields{"deadline": "2099-01-01T00:00:00Z"})
	s.rests(task, model.TaskDone)
	require.Equal(t, "work criterion work criterion check check check work criterion check", s.steps(task))
	for _, op := range harness.List[model.Operation](s, s.Path("operations")) {
		require.Equal(t, first.Deadline, op.Deadline)
	}
}
