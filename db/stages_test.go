package db_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/model"
)

// pipeline plays the engine and the person for tasks in a repository, which have
// set-ups, reviewers, checks, merges and rollbacks. The model has none of those.
type pipeline struct {
	*scene
	tasks []string
	// ended has each run that has ended, as it was then.
	ended map[string]model.RunStatus
}

func TestNoOrderOfRequestsAndFailuresLeavesATaskStuck(t *testing.T) {
	newScene := scenes(t)
	rapid.Check(t, func(t *rapid.T) {
		p := &pipeline{scene: newScene(t), ended: map[string]model.RunStatus{}}
		p.populate(t)
		t.Repeat(weighted(map[string]func(*rapid.T){
			"": p.check, "progress": p.progress, "failRun": p.failRun, "failJob": p.failJob, "submit": p.submit, "request": p.request,
		}, map[string]int{"progress": 6, "request": 3}))
		for range 100 {
			if p.windDown(t) {
				require.Empty(t, dbtest.Must(p.Leases(p.ctx)))
				p.check(t)
				return
			}
		}
		t.Fatalf("a task is stuck: %+v", dbtest.Must(p.Tasks(p.ctx, p.company, model.TaskFilter{}, model.Page{})).Items)
	})
}

func (p *pipeline) populate(t *rapid.T) {
	maybe := func(label string, value any) any { return pick(t, label, value, nil) }
	dbtest.Must(p.UpdateCompany(p.ctx, p.company, dbtest.Set[model.CompanyFields](dbtest.Fields{"autoAccept": maybe("autoAccept", true), "autoSendBack": maybe("autoSendBack", true)})))
	p.folder("repository/.git/objects")
	for _, isolation := range []model.Isolation{model.IsolationWorktree, pick(t, "isolation", model.IsolationWorktree, model.IsolationShared)} {
		workspace := dbtest.Must(p.CreateWorkspace(p.ctx, p.company, dbtest.Set[model.WorkspaceFields](dbtest.Fields{
			"localPath": p.folder("repository"), "isolation": isolation, "setupCommand": maybe("setup", "true"), "checkCommand": maybe("check", "true"),
		})))
		agent := dbtest.Must(p.CreateAgent(p.ctx, p.company, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Ada", "workspaceId": workspace.ID, "autoResume": maybe("autoResume", true)})))
		reviewer := dbtest.Must(p.CreateAgent(p.ctx, p.company, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Rex"})))
		p.tasks = append(p.tasks, dbtest.Must(p.CreateTask(p.ctx, p.company, dbtest.Set[model.TaskFields](dbtest.Fields{
			"title": "Work", "assigneeAgentId": agent.ID, "reviewerAgentId": maybe("reviewer", reviewer.ID),
			"criteria": maybe("criteria", []dbtest.Fields{{"command": "true"}}),
		}))).ID)
	}
}

// refusable requires that a request is done or is refused with a reason.
func refusable(t *rapid.T, err error) {
	t.Helper()
	require.Contains(t, []model.Code{"", model.Busy, model.Conflict, model.Stale, model.ResumeNotSafe}, model.CodeOf(err), "%v", err)
}

func (p *pipeline) request(t *rapid.T) {
	id := pick(t, "task", p.tasks...)
	ops := p.operations(id)
	slices.Reverse(ops)
	var err error
	switch pick(t, "request", "accept", "stop", "resume", "start", "stopOperation", "resumeOperation", "reviewAgain", "sendBack", "setStatus", "setCriteria") {
	case "accept":
		_, err = p.Accept(p.ctx, id, "")
	case "stop":
		_, err = p.RequestStop(p.ctx, id)
	case "resume":
		_, err = p.Resume(p.ctx, id, model.Resumption{})
	case "start":
		_, err = p.StartOperation(p.ctx, id, model.StartOptions{OnBusy: pick(t, "onBusy", model.OnBusyRollback, model.OnBusyQueue, model.OnBusyInterrupt)})
	case "stopOperation":
		err = p.StopOperation(p.ctx, pick(t, "operation", ops...).ID)
	case "resumeOperation":
		_, err = p.ResumeOperation(p.ctx, pick(t, "operation", ops...).ID, nil)
	case "reviewAgain":
		_, err = p.ReviewAgain(p.ctx, id)
	case "sendBack":
		_, err = p.SendBack(p.ctx, id, "Once more.", "")
	case "setCriteria":
		criteria := pick(t, "criteria", []dbtest.Fields{}, []dbtest.Fields{{"command": "true"}}, []dbtest.Fields{{"command": "test -e a.txt"}})
		_, err = p.UpdateTask(p.ctx, id, dbtest.Set[model.TaskFields](dbtest.Fields{"criteria": criteria}))
	case "setStatus":
		_, err = p.UpdateTask(p.ctx, id, dbtest.Set[model.TaskFields](dbtest.Fields{"status": pick(t, "status", statusesByHand...)}))
	}
	refusable(t, err)
}

// moves returns all that the engine could do next, each of which goes well. What the store offers as ready must be.
func (p *pipeline) moves(t *rapid.T) (moves []func()) {
	for _, run := range dbtest.Must(p.LiveRuns(p.ctx)) {
		moves = append(moves, func() { p.end(t, run, "") })
	}
	for _, op := range dbtest.Must(p.ReadyStages(p.ctx)) {
		moves = append(moves, func() { require.NoError(t, p.step(op), "%+v", op) })
	}
	if id := dbtest.Must(p.NextReady(p.ctx, nil)); id != "" {
		moves = append(moves, func() { dbtest.Must(p.Claim(p.ctx, id, dbtest.NewClaim())) })
	}
	return moves
}

func (p *pipeline) progress(t *rapid.T) { pick(t, "move", p.moves(t)...)() }

func (p *pipeline) step(op model.Operation) error {
	switch {
	case op.Rule().Doer != model.ByApp:
		_, err := p.ClaimStage(p.ctx, op.ID, dbtest.NewClaim())
		return err
	case !op.InJob:
		return p.BeginJob(p.ctx, op.ID)
	case op.Stage == model.StageMerge:
		return p.MergePrepared(p.ctx, op.ID, "onto", "draft", op.Seq%2 == 0, false)
	case op.Stage == model.StageCommit:
		return p.FinishJob(p.ctx, op.ID, "merged")
	case op.Stage == model.StageLand:
		return p.MergeLanded(p.ctx, op.ID)
	}
	rewound, err := p.WorkFrom(p.ctx, *op.RollbackRunID)
	if err != nil {
		return p.FailJob(p.ctx, op.ID, err.Error())
	}
	return p.RolledBack(p.ctx, op.ID, rewound.From, 1)
}

// begin does what the engine does before a run's agent starts, and returns whether its task has a branch.
func (p *pipeline) begin(t *rapid.T, run model.Run) (hasBranch bool) {
	w := dbtest.Must(p.WorktreeOf(p.ctx, run.TaskID))
	if w != nil && w.Branch == "" {
		w.Branch, w.OwnTarget = w.WantedBranch(), "refs/heads/main"
		require.NoError(t, p.NameBranch(p.ctx, *w))
		require.NoError(t, os.MkdirAll(filepath.Join(w.Root, ".git", "objects"), 0o700))
	}
	if run.Status == model.RunQueued {
		require.NoError(t, p.line(run.ID, 0))
	}
	return w != nil
}

func (p *pipeline) end(t *rapid.T, run model.Run, reason model.Reason) {
	ending := model.Ending{Reason: reason, Detail: string(reason)}
	if reason != model.ReasonStartFailed {
		if hasBranch := p.begin(t, run); run.Step == model.StepWork {
			ending.Checkpoint, ending.Unmerged = "end", hasBranch
		}
	}
	if run.Step == model.StepReview && reason == "" {
		p.report(t, run, true)
	}
	require.True(t, dbtest.Must(p.EndRun(p.ctx, run.ID, ending, dbtest.Handoff)))
	p.ended[run.ID] = dbtest.Must(p.Run(p.ctx, run.ID)).Status
}

// report gives the verdict on a task's one sentence, which comes after its commands.
func (p *pipeline) report(t *rapid.T, run model.Run, passed bool) {
	number := len(dbtest.Must(p.Reviews(p.ctx, run.TaskID, model.Page{})).Items[0].Verdicts)
	_, err := p.Report(p.ctx, run.ID, []model.Finding{{Number: number, Passed: passed, Evidence: "Seen."}})
	refusable(t, err)
}

func (p *pipeline) failRun(t *rapid.T) {
	p.end(t, pick(t, "run", dbtest.Must(p.LiveRuns(p.ctx))...), pick(t, "reason", model.ReasonProcessLost, model.ReasonAgentError, model.ReasonStartFailed, model.ReasonTimeLimit, model.ReasonDiskFull))
}

func (p *pipeline) failJob(t *rapid.T) {
	op := pick(t, "job", slices.DeleteFunc(dbtest.Must(p.ReadyStages(p.ctx)), func(op model.Operation) bool { return !op.InJob })...)
	switch {
	case op.Stage == model.StageRollback || rapid.Bool().Draw(t, "git fails"):
		require.NoError(t, p.FailJob(p.ctx, op.ID, "Git failed."))
	case op.Stage == model.StageMerge:
		require.NoError(t, p.MergeConflicted(p.ctx, op.ID, []string{"a.txt"}))
	default:
		require.NoError(t, p.TargetMoved(p.ctx, op.ID))
	}
}

func (p *pipeline) submit(t *rapid.T) {
	run := pick(t, "run", dbtest.Must(p.LiveRuns(p.ctx))...)
	if p.begin(t, run); run.Step == model.StepReview {
		p.report(t, run, false)
		return
	}
	_, err := p.Submit(p.ctx, run.ID, model.SubmissionFields{Summary: "Done."})
	refusable(t, err)
}

func (p *pipeline) check(t *rapid.T) {
	require.Empty(t, dbtest.Must(doctor.New(p.Store).Audit(p.ctx)))
	for _, id := range p.tasks {
		task := dbtest.Must(p.Task(p.ctx, id))
		if task.ReviewStatus == nil || *task.ReviewStatus != model.ReviewPassed {
			continue
		}
		verdicts := dbtest.Must(p.Reviews(p.ctx, id, model.Page{})).Items[0].Verdicts
		for i, criterion := range task.Criteria {
			require.Equal(t, criterion, verdicts[i].Criterion, "a review has passed by other criteria")
		}
	}
	for _, run := range dbtest.Must(p.Runs(p.ctx, model.RunFilter{Rewound: true}, model.Page{Limit: 500})).Items {
		if status, ended := p.ended[run.ID]; ended {
			require.Equal(t, status, run.Status)
		}
	}
}

// windDown takes one step towards having every task closed, and reports whether they are.
func (p *pipeline) windDown(t *rapid.T) (closed bool) {
	if moves := p.moves(t); len(moves) > 0 {
		moves[0]()
		return false
	}
	require.Empty(t, dbtest.Must(p.Operations(p.ctx, model.OperationFilter{Open: true}, model.Page{})).Items, "an operation is open, and nothing can move it")
	for _, id := range p.tasks {
		switch dbtest.Must(p.Task(p.ctx, id)).Status {
		case model.TaskDone, model.TaskCancelled:
			continue
		case model.TaskInReview:
			dbtest.Must(p.Accept(p.ctx, id, ""))
		default:
			dbtest.Must(p.Resume(p.ctx, id, model.Resumption{}))
		}
		return false
	}
	return true
}
