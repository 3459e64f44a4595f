package db_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/model"
)

// mergeQueue plays the engine, git and the person for tasks that are accepted together.
// A commit is the list of the changes in it, and fails the check if one of them is bad.
type mergeQueue struct {
	pipeline
	// tips has the commit of each target, and passed the commits that have passed the check.
	tips   map[string]string
	passed []string
	// changes has each task's work as it is now, and culprits the tasks whose first work was bad.
	changes  map[string]string
	culprits []string
	hasHooks bool
}

func TestMergeQueueLandsOnlyWhatHasPassedAndIsWanted(t *testing.T) {
	newScene := scenes(t)
	rapid.Check(t, func(t *rapid.T) {
		q := newMergeQueue(t, newScene(t), rapid.IntRange(3, 6).Draw(t, "tasks"))
		t.Repeat(weighted(map[string]func(*rapid.T){
			"": q.check, "progress": q.progress, "mishap": q.mishap, "request": q.request, "commit": q.commitByHand,
		}, map[string]int{"progress": 6, "request": 2, "mishap": 2}))
		q.drain(t)
	})
}

func newMergeQueue(t *rapid.T, s *scene, count int) *mergeQueue {
	q := &mergeQueue{
		pipeline: pipeline{scene: s, ended: map[string]model.RunStatus{}}, hasHooks: rapid.Bool().Draw(t, "hooks"),
		tips: map[string]string{"refs/heads/main": "main", "refs/heads/next": "next"}, changes: map[string]string{},
	}
	q.folder("repository/.git/objects")
	workspace := dbtest.Must(q.CreateWorkspace(q.ctx, q.company, dbtest.Set[model.WorkspaceFields](dbtest.Fields{
		"localPath": q.folder("repository"), "isolation": model.IsolationWorktree, "setupCommand": pick(t, "setup", "", "true"), "checkCommand": "true",
	})))
	agent := dbtest.Must(q.CreateAgent(q.ctx, q.company, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Ada", "workspaceId": workspace.ID, "autoResume": rapid.Bool().Draw(t, "autoResume")})))
	for range count {
		task := dbtest.Must(q.CreateTask(q.ctx, q.company, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Work", "assigneeAgentId": agent.ID})))
		q.tasks = append(q.tasks, task.ID)
		for q.step(t) {
		}
		w := dbtest.Must(q.WorktreeOf(q.ctx, task.ID))
		w.OwnTarget = "refs/heads/" + pick(t, "target", "main", "main", "main", "main", "next")
		require.NoError(t, q.NameBranch(q.ctx, *w))
		if pick(t, "bad", false, false, false, true) {
			q.changes[task.ID] += "bad"
			q.culprits = append(q.culprits, task.ID)
		}
	}
	for _, id := range q.tasks {
		dbtest.Must(q.Accept(q.ctx, id, ""))
	}
	return q
}

func (q *mergeQueue) targetOf(taskID string) string {
	return dbtest.Must(q.WorktreeOf(q.ctx, taskID)).Target
}

func isBroken(commit string) bool {
	return strings.Count(commit, "bad") > strings.Count(commit, "mended")
}

// step does the first thing that the engine could do, and reports whether there was any.
func (q *mergeQueue) step(t *rapid.T) bool {
	if ready := dbtest.Must(q.ReadyStages(q.ctx)); len(ready) > 0 {
		q.doStage(t, ready[0])
		return true
	}
	if live := dbtest.Must(q.LiveRuns(q.ctx)); len(live) > 0 {
		q.finishRun(t, live[0])
		return true
	}
	id := dbtest.Must(q.NextReady(q.ctx, nil))
	if id != "" {
		dbtest.Must(q.Claim(q.ctx, id, dbtest.NewClaim()))
	}
	return id != ""
}

func (q *mergeQueue) progress(t *rapid.T) {
	for range rapid.IntRange(1, 4).Draw(t, "steps") {
		q.step(t)
	}
}

func (q *mergeQueue) finishRun(t *rapid.T, run model.Run) {
	var reason model.Reason
	switch {
	case run.Step == model.StepWork:
		q.changes[run.TaskID] = fmt.Sprintf("%s/%d/", run.TaskKey, run.Seq)
	case run.Step == model.StepCheck && isBroken(run.Checkout):
		reason = model.ReasonAgentError
	case run.Step == model.StepCheck:
		q.passed = append(q.passed, run.Checkout)
	}
	q.end(t, run, reason)
}

func (q *mergeQueue) doStage(t *rapid.T, op model.Operation) {
	target := q.targetOf(op.TaskID)
	switch {
	case op.Rule().Doer != model.ByApp:
		dbtest.Must(q.ClaimStage(q.ctx, op.ID, dbtest.NewClaim()))
	case !op.InJob:
		if op.Stage == model.StageLand {
			q.requireWanted(t, op)
		}
		require.NoError(t, q.BeginJob(q.ctx, op.ID))
	case op.Stage == model.StageMerge:
		onto := q.tips[target]
		if op.RestsOnOthers() {
			onto = op.MergeOnto
		}
		require.NoError(t, q.MergePrepared(q.ctx, op.ID, onto, onto+" "+q.changes[op.TaskID], q.hasHooks, false))
	case op.Stage == model.StageCommit:
		require.NoError(t, q.FinishJob(q.ctx, op.ID, op.MergeCommit))
	case dbtest.Must(q.LandsOnto(q.ctx, op)) != q.tips[target]:
		require.NoError(t, q.TargetMoved(q.ctx, op.ID))
	default:
		require.Contains(t, q.passed, op.MergeCommit)
		q.tips[target] = op.MergeCommit
		require.NoError(t, q.MergeLanded(q.ctx, op.ID))
	}
}

// requireWanted requires that each change which a merge is about to land is the present work of a merge that has not been stopped.
func (q *mergeQueue) requireWanted(t *rapid.T, op model.Operation) {
	var wanted []string
	for _, open := range q.openOperations() {
		if open.Kind == model.KindMerge && open.Status == model.OperationRunning && open.Stage != model.StageQueued && q.targetOf(open.TaskID) == q.targetOf(op.TaskID) {
			wanted = append(wanted, q.changes[open.TaskID])
		}
	}
	require.Subset(t, wanted, strings.Fields(strings.TrimPrefix(op.MergeCommit, dbtest.Must(q.LandsOnto(q.ctx, op)))))
}

func (q *mergeQueue) openOperations() []model.Operation {
	return dbtest.Must(q.Operations(q.ctx, model.OperationFilter{Open: true}, model.Page{})).Items
}

// mishap fails what a merge is doing, for a cause that is not the fault of its work.
func (q *mergeQueue) mishap(t *rapid.T) {
	op := pick(t, "merge", slices.DeleteFunc(q.openOperations(), func(op model.Operation) bool {
		return op.Kind != model.KindMerge || op.Stage == model.StageGrouped || op.RunID == nil && !op.InJob
	})...)
	passing := pick(t, "passing", true, true, false)
	switch {
	case op.RunID != nil && passing && (op.RestsOnOthers() || op.Rule().Doubted && op.FailedStage == ""):
		q.end(t, dbtest.Must(q.Run(q.ctx, *op.RunID)), model.ReasonAgentError)
	case op.RunID != nil:
		q.end(t, dbtest.Must(q.Run(q.ctx, *op.RunID)), model.ReasonProcessLost)
	case passing && op.Stage == model.StageMerge && op.RestsOnOthers():
		require.NoError(t, q.MergeConflicted(q.ctx, op.ID, []string{"a.txt"}))
	default:
		require.NoError(t, q.FailJob(q.ctx, op.ID, "Git failed."))
	}
}

func (q *mergeQueue) request(t *rapid.T) {
	task := dbtest.Must(q.Task(q.ctx, pick(t, "task", q.tasks...)))
	if task.Status == model.TaskDone {
		t.Skip("it has landed")
	}
	edit := func(fields dbtest.Fields) error {
		_, err := q.UpdateTask(q.ctx, task.ID, dbtest.Set[model.TaskFields](fields))
		return err
	}
	var err error
	switch pick(t, "request", "stop", "accept", "resume", "sendBack", "cancel", "setCriteria", "stopAll", "resumeAll") {
	case "stop":
		_, err = q.RequestStop(q.ctx, task.ID)
	case "accept":
		_, err = q.Accept(q.ctx, task.ID, "")
	case "resume":
		_, err = q.Resume(q.ctx, task.ID, model.Resumption{})
	case "sendBack":
		_, err = q.SendBack(q.ctx, task.ID, "Once more.", "")
	case "cancel":
		err = edit(dbtest.Fields{"status": model.TaskCancelled})
	case "setCriteria":
		err = edit(dbtest.Fields{"criteria": []dbtest.Fields{{"command": pick(t, "criterion", "true", ":")}}})
	case "stopAll":
		err = q.StopAll(q.ctx)
	case "resumeAll":
		err = q.ControlCompany(q.ctx, q.company, model.Resume)
	}
	refusable(t, err)
}

// commitByHand moves main, and may break or mend it.
func (q *mergeQueue) commitByHand(t *rapid.T) {
	change := "mended"
	if !isBroken(q.tips["refs/heads/main"]) {
		change = pick(t, "change", "mine", "mine", "bad")
	}
	q.tips["refs/heads/main"] += " " + change
	for _, op := range dbtest.Must(q.HeldMerges(q.ctx)) {
		require.NoError(t, q.RetryMerge(q.ctx, op.ID))
	}
}

func (q *mergeQueue) check(t *rapid.T) {
	for _, task := range dbtest.Must(q.Tasks(q.ctx, q.company, model.TaskFilter{}, model.Page{})).Items {
		landed := strings.Count(q.tips["refs/heads/main"]+q.tips["refs/heads/next"], task.Key+"/")
		require.Equal(t, map[bool]int{true: 1}[task.Status == model.TaskDone], landed, "%s is %s", task.Key, task.Status)
		if !slices.Contains(q.culprits, task.ID) {
			require.Zero(t, task.Rounds, "%s has been blamed", task.Key)
		}
	}
}

// drain requires that every merge comes to an end, and that all tasks can be closed.
func (q *mergeQueue) drain(t *rapid.T) {
	for range 500 {
		if q.step(t) {
			continue
		}
		q.check(t)
		held := dbtest.Must(q.HeldMerges(q.ctx))
		switch {
		case dbtest.Must(q.Company(q.ctx, q.company)).Status != model.CompanyActive:
			require.NoError(t, q.ControlCompany(q.ctx, q.company, model.Resume))
		case isBroken(q.tips["refs/heads/main"]):
			q.commitByHand(t)
		case len(held) > 0:
			require.NoError(t, q.RetryMerge(q.ctx, held[0].ID))
		case q.windDown(t):
			require.Empty(t, dbtest.Must(q.Leases(q.ctx)))
			require.Empty(t, dbtest.Must(doctor.New(q.Store).Audit(q.ctx)))
			return
		}
	}
	t.Fatalf("the queue does not drain: %+v", q.openOperations())
}

func TestGroupWhoseTargetKeepsMovingIsNeverCheckedOnAnOldOne(t *testing.T) {
	newScene := scenes(t)
	rapid.Check(t, func(t *rapid.T) {
		q := newMergeQueue(t, newScene(t), 2)
		for q.step(t) {
			for _, op := range q.openOperations() {
				if op.Stage == model.StageCheck && op.RunID != nil {
					require.Equal(t, q.tips[q.targetOf(op.TaskID)], dbtest.Must(q.LandsOnto(q.ctx, op)))
				}
				if op.Stage == model.StageLand && op.InJob {
					q.tips[q.targetOf(op.TaskID)] += " mine"
				}
			}
		}
		require.Empty(t, q.openOperations())
	})
}
