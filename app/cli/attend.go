package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// attend starts a task, streams its work, and ends with its outcome. Ctrl-C
// stops the task; a second one only ends the command.
func (s *session) attend(whole bool, start func() (model.Task, error)) error {
	interrupted, restore := signal.NotifyContext(s.ctx, os.Interrupt, syscall.SIGTERM)
	defer restore()
	context.AfterFunc(interrupted, restore)
	// Ctrl-C does not cut this short, which could leave a task that nobody stops.
	task, err := start()
	if err != nil {
		return err
	}
	f := s.newFollower(task, whole)
	f.calls.asks = terminal.CanAsk()
	err = f.followNewRuns(interrupted)
	stopped := interrupted.Err() != nil
	if stopped {
		// Ctrl-C has cut the following short, so only the stop's own error counts.
		err = f.stop()
	}
	if err != nil {
		return err
	}
	if err := f.report(); err != nil {
		return err
	}
	switch {
	case succeeded(f.task):
		return nil
	case stopped:
		return errInterrupted
	}
	return errNotDone
}

// followNewRuns is followTask without the runs that had ended before the task was started.
func (f *follower) followNewRuns(ctx context.Context) error {
	if err := f.skipPast(); err != nil {
		return err
	}
	return f.followTask(ctx)
}

// succeeded reports whether a task at rest is done, or only waits to be accepted.
func succeeded(task model.Task) bool {
	if task.Status != model.TaskInReview {
		return task.Status == model.TaskDone
	}
	return task.Setback == nil && task.Waiting == nil && (task.ReviewStatus == nil || *task.ReviewStatus == model.ReviewPassed || *task.ReviewStatus == model.ReviewUndecided)
}

// skipPast leaves out the runs that had ended when the task was started.
func (f *follower) skipPast() error {
	if f.task.LastRunID == nil {
		return nil
	}
	runs, err := f.runsOf(f.ctx, f.task.ID)
	for _, run := range runs {
		if run.ID == *f.task.LastRunID {
			f.printed[run.ID] = f.task.CheckoutRunID == nil
			break
		}
		f.printed[run.ID] = true
	}
	return err
}

func (f *follower) stop() error {
	f.out.Remark("Stopping %s.", f.task.Key)
	// The app may be away, and only it can stop a run.
	if err := f.connect(); err != nil {
		return err
	}
	f.outlastRestarts()
	if _, err := client.Post[model.Task](f.ctx, f.api, "/tasks/"+f.task.ID+"/stop", nil); err != nil {
		return fmt.Errorf("%s may still be running: %w", f.task.Key, err)
	}
	return f.followTask(f.ctx)
}

// report says how the task stands, and what can be done about it.
func (f *follower) report() error {
	task := f.task
	var run *model.Run
	if task.LastRunID != nil {
		var err error
		run, err = client.Get[*model.Run](f.ctx, f.api, "/runs/"+*task.LastRunID)
		if err != nil {
			return err
		}
	}
	review, err := f.lastReview(task.ID, task.SubmissionID)
	if err != nil {
		return err
	}
	f.out.Data(record{"type": "outcome", "status": task.Status, "task": task, "run": run, "review": review})
	lines := []string{""}
	if review != nil {
		lines = append(lines, reviewText(*review), "")
	}
	state := fmt.Sprintf("%s is %s.", task.Key, statusWords(task.Status))
	if why := cmp.Or(task.BlockedReason, task.Setback); why != nil && (*why != f.ending || f.out.JSON) {
		state += " " + withLocalTimes(*why)
	}
	if waitsForMending(task) {
		state = task.Key + " is waiting. " + withLocalTimes(task.Waiting.Text)
	}
	lines = append(lines, state)
	if task.Status == model.TaskInReview && task.PullRequest != nil && task.PullRequest.UpToDate {
		lines = append(lines, pushedText(task))
	} else if task.Status == model.TaskInReview && task.Waiting == nil {
		lines = append(lines, decisions(task)...)
	}
	if task.Status == model.TaskBlocked {
		if run != nil && run.Stderr != "" {
			lines = append(lines, "The end of its standard error:", terminal.Indent("    ", run.Stderr))
		}
		if run != nil && run.HandoffPath != nil {
			lines = append(lines, "Handoff:  "+*run.HandoffPath)
		}
		lines = append(lines, "Resume:   agentco task resume "+task.Key+" --follow")
	}
	if run := f.denied; run.AgentID != nil {
		lines = append(lines, "",
			fmt.Sprintf("%s was denied %s. To allow such calls, use \"agentco run --autonomy sandboxed\", or for all its tasks:", run.AgentName, count(f.denials, "tool call")),
			fmt.Sprintf("    agentco agent edit %s --autonomy sandboxed", argument(run.AgentName, *run.AgentID)))
	}
	refused, err := f.refusedHosts()
	f.out.Remark("%s", strings.Join(append(lines, refused...), "\n"))
	return err
}

// refusedHosts says how to allow the hosts that the runs which were followed have asked about.
func (f *follower) refusedHosts() (lines []string, err error) {
	pending, err := client.List[model.Approval](f.ctx, f.api, "/companies/"+f.task.CompanyID+"/approvals?kind=host&status=pending")
	for _, a := range slices.Backward(pending) {
		var request model.HostRequest
		if !f.printed[model.OrZero(a.RunID)] || json.Unmarshal(a.Details, &request) != nil {
			continue
		}
		if lines == nil {
			lines = []string{"", "The sandbox refused hosts. To allow one for this task, or with --always for its workspace:"}
		}
		lines = append(lines, fmt.Sprintf("    agentco approval approve %s    # %s", shortID(a.ID), request.Host))
	}
	return lines, err
}

// decisions are the commands with which a person goes on from a review.
func decisions(task model.Task) []string {
	lines := []string{
		"Look:       agentco task show " + task.Key,
		"Changes:    agentco task diff " + task.Key,
		"Accept:     agentco task accept " + task.Key,
		"Send back:  agentco task send-back " + task.Key + ` -m "what to change"`,
	}
	if task.ReviewStatus != nil && *task.ReviewStatus == model.ReviewIncomplete {
		lines = append(lines, "Review on:  agentco task resume "+task.Key+" --follow")
	}
	if task.ReviewStatus != nil && *task.ReviewStatus == model.ReviewOutdated {
		lines = append(lines, "Review:     agentco task review "+task.Key)
	}
	return lines
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
