package demo

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
)

// Step is one thing that the story shows.
type Step struct {
	// Type is Chapter, Fact, Said or Document.
	Type string `json:"type"`
	Text string `json:"text"`
	// Record is the API's answer that a fact was read from.
	Record any `json:"record,omitempty"`
}

// The types of Step.
const (
	Chapter  = "chapter"
	Fact     = "fact"
	Said     = "said"
	Document = "document"
)

type play struct {
	*Sample
	tell func(Step)
	// victim is the run whose worker is killed.
	victim model.Run
}

// Play runs the tasks, kills one worker on this computer, and tells what the
// app made of it. It fails if anything turns out otherwise than it should.
func (s *Sample) Play(ctx context.Context, tell func(Step)) error {
	p := &play{Sample: s, tell: tell}
	for _, chapter := range []struct {
		title string
		play  func(context.Context) error
	}{
		{"A sample company. Its agents are scripted and call no model; their work is real", p.introduce},
		{"One agent works, and the next waits for the folder", p.work},
		{"Its worker is killed", p.kill},
		{"The lock is free, so the next task takes it", p.passLock},
		{"The handoff, from which any agent can carry on", p.showHandoff},
		{"The task is resumed", p.resume},
		{"Nothing was lost", p.conclude},
	} {
		tell(Step{Type: Chapter, Text: chapter.title})
		if err := chapter.play(ctx); err != nil {
			return err
		}
		if err := pause(ctx, 2*beat); err != nil {
			return err
		}
	}
	return nil
}

// Interrupt is the first half of Play, untold: it leaves the interrupted task for a person to resume.
func (s *Sample) Interrupt(ctx context.Context) error {
	p := &play{Sample: s, tell: func(Step) {}}
	if err := p.work(ctx); err != nil {
		return err
	}
	if err := pause(ctx, 6*beat); err != nil {
		return err
	}
	return p.kill(ctx)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *play) fact(record any, format string, args ...any) {
	p.tell(Step{Type: Fact, Text: fmt.Sprintf(format, args...), Record: record})
}

func (p *play) introduce(ctx context.Context) error {
	p.fact(p.Workspace, "%s works in the git repository %s.", p.Company.Name, p.Workspace.LocalPath)
	faults, err := shop(p.Workspace.LocalPath).faults(ctx)
	if err != nil {
		return err
	}
	p.fact(nil, "Its check finds %d faults, such as: %s.", len(faults), strings.Join(faults[:min(1, len(faults))], ""))
	return p.showTasks(ctx)
}

func (p *play) showTasks(ctx context.Context) error {
	tasks, err := client.List[model.Task](ctx, p.api, p.path("tasks"))
	for _, task := range tasks {
		p.fact(task, "%s  %s  %s", task.Key, task.Status, task.Title)
	}
	return err
}

func (p *play) start(ctx context.Context, task model.Task) (model.Task, error) {
	return client.Post[model.Task](ctx, p.api, "/tasks/"+task.ID+"/resume", nil)
}

func (p *play) work(ctx context.Context) (err error) {
	if _, err := p.start(ctx, p.Pages); err != nil {
		return err
	}
	p.victim, err = p.watch(ctx, p.Pages, stalling)
	if err != nil {
		return err
	}
	if !p.victim.Live() {
		return fmt.Errorf("the demo's first run ended too early: %s", p.victim.Detail)
	}
	for _, task := range []model.Task{p.Spelling, p.Check} {
		task, err = p.start(ctx, task)
		if err != nil {
			return err
		}
		if task.Waiting != nil {
			p.fact(task, "%s is %s. %s", task.Key, task.Status, task.Waiting.Text)
		}
	}
	return nil
}

// watch tells what a task's newest run says, to its end or to a line that ends in until.
func (p *play) watch(ctx context.Context, task model.Task, until string) (run model.Run, err error) {
	if err := p.api.Until(ctx, func() (done bool, err error) {
		task, err = client.Get[model.Task](ctx, p.api, "/tasks/"+task.ID)
		return task.LastRunID != nil && *task.LastRunID != p.victim.ID, err
	}); err != nil {
		return run, err
	}
	if err := p.api.FollowRun(ctx, *task.LastRunID, 0, func(event model.Event) (bool, error) {
		switch event.Type {
		case model.EventText:
			p.tell(Step{Type: Said, Text: event.Text})
			return until != "" && strings.HasSuffix(event.Text, until), nil
		case "run.started", "run.ended":
			p.fact(event, "%s.", strings.TrimSuffix(event.Text, "."))
		}
		return false, nil
	}); err != nil {
		return run, err
	}
	return client.Get[model.Run](ctx, p.api, "/runs/"+*task.LastRunID)
}

// finish is watch of a run that must succeed.
func (p *play) finish(ctx context.Context, task model.Task) (model.Run, error) {
	run, err := p.watch(ctx, task, "")
	if err != nil {
		return run, err
	}
	if run.Status != model.RunSucceeded {
		return run, fmt.Errorf("the demo's task %s did not succeed: %s %s", task.Key, run.Detail, run.Stderr)
	}
	return run, nil
}

func (p *play) kill(ctx context.Context) error {
	worker, alive := proctree.Identify(*p.victim.WorkerPID)
	// By now the pid could be another process's.
	if members, _ := proctree.New(p.victim.ID).Members(); !alive || !slices.Contains(members, worker) {
		return fmt.Errorf("the worker of %s has gone before the demo could kill it", p.victim.TaskKey)
	}
	p.fact(nil, "kill -9 %d", worker.PID)
	killed := time.Now()
	worker.Signal(os.Kill)
	if err := p.api.Until(ctx, func() (done bool, err error) {
		p.victim, err = client.Get[model.Run](ctx, p.api, "/runs/"+p.victim.ID)
		return !p.victim.Live(), err
	}); err != nil {
		return err
	}
	if p.victim.Status != model.RunInterrupted {
		return fmt.Errorf("the run whose worker the demo killed is %s, not %s", p.victim.Status, model.RunInterrupted)
	}
	p.fact(p.victim, "%d ms later the run is %s (%s).", time.Since(killed).Milliseconds(), p.victim.Status, *p.victim.Reason)
	task, err := client.Get[model.Task](ctx, p.api, "/tasks/"+p.victim.TaskID)
	if err != nil {
		return err
	}
	if task.BlockedReason == nil {
		return fmt.Errorf("the demo's task %s is %s, not %s", task.Key, task.Status, model.TaskBlocked)
	}
	p.fact(task, "%s is %s: %s", task.Key, task.Status, *task.BlockedReason)
	return nil
}

func (p *play) passLock(ctx context.Context) error {
	run, err := p.finish(ctx, p.Spelling)
	if err != nil {
		return err
	}
	p.fact(run, "It took the lock %d ms after the interrupted run had ended.", run.CreatedAt.Time().Sub(p.victim.EndedAt.Time()).Milliseconds())
	return nil
}

func (p *play) showHandoff(ctx context.Context) error {
	handoff, err := client.Get[api.Handoff](ctx, p.api, "/runs/"+p.victim.ID+"/handoff")
	if err != nil {
		return err
	}
	p.tell(Step{Type: Document, Text: handoff.Markdown})
	return nil
}

func (p *play) resume(ctx context.Context) error {
	p.fact(nil, "agentco task resume %s", p.Pages.Key)
	if _, err := p.start(ctx, p.Pages); err != nil {
		return err
	}
	_, err := p.finish(ctx, p.Pages)
	return err
}

func (p *play) conclude(ctx context.Context) error {
	if _, err := p.finish(ctx, p.Check); err != nil {
		return err
	}
	log, err := shop(p.Workspace.LocalPath).git(ctx, "log", "--reverse", "--format=%h  %<(26)%s %an")
	if err != nil {
		return err
	}
	p.fact(nil, "git log")
	p.tell(Step{Type: Document, Text: log})
	return p.showTasks(ctx)
}
