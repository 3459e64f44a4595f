package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// taskCommands are the verbs that only tasks have.
func (s *session) taskCommands() []*cobra.Command {
	n := taskNoun()
	comment := s.addCommand(commentNoun())
	comment.Use, comment.Short, comment.Aliases = "comment TASK TEXT", "Comment on a task", nil
	comment.Example = strings.Replace(comment.Example, "comment add", "task comment", 1)
	return []*cobra.Command{
		comment, s.startCommand(n), s.resumeCommand(n), s.diffCommand(n), s.acceptCommand(n), s.revertCommand(n), s.sendBackCommand(n), s.rewindCommand(n),
		s.restarting(n.verb("review", "TASK", "Review a task's last work again, without redoing it"), "review", "Asked for a new review of", nil),
		s.about(n, n.verb("reviews", "TASK", "Print a task's reviews, newest first"), s.listReviews),
		s.pullRequestCommand(n), s.about(n, n.verb("checks", "TASK", "Ask GitHub for the checks and reviews of a task's pull request"), s.printChecks),
		s.previewCommand(n), s.openTaskCommand(n), s.takeoverCommand(n), s.handBackCommand(n),
		s.tryCommand(n), s.about(n, n.verb("tries", "TASK", "Compare the tries of a task"), s.listTries),
		s.about(n, n.verb("stop", "TASK", "Stop a task's run, or keep the task from starting"), s.stopTask),
		s.runsCommand(n),
		s.about(n, n.verb("handoff", "TASK", "Print a task's latest handoff"), s.printHandoff),
	}
}

// standing says what a task does next, or why it does not.
func standing(task record) string {
	waiting, _ := task["waiting"].(map[string]any)
	status := statusWords(model.TaskStatus(task.text("status")))
	switch {
	case task.text("blockedReason") != "":
		return "It is blocked. " + withLocalTimes(task.text("blockedReason"))
	case waiting["for"] == string(model.WaitSlot):
		return fmt.Sprintf(`It is ready to start: "agentco logs -f %s" follows it.`, task.text("key"))
	case waiting != nil:
		return "It is " + status + ". " + withLocalTimes(record(waiting).text("text"))
	case task.text("setback") != "":
		return "It is in review. " + withLocalTimes(task.text("setback"))
	case task["operationId"] != nil:
		return fmt.Sprintf(`It is %s: "agentco logs -f %s" follows it.`, status, task.text("key"))
	case task.text("status") == string(model.TaskBacklog) && task["assigneeAgentId"] == nil:
		return "It is in the backlog until it has an --assignee."
	}
	return "It is " + status + "."
}

func statusWords(status model.TaskStatus) string { return strings.ReplaceAll(string(status), "_", " ") }

func (s *session) stopTask(id string) error {
	task, err := client.Post[record](s.ctx, s.api, "/tasks/"+id+"/stop", nil)
	if err != nil {
		return err
	}
	if task["checkoutRunId"] != nil {
		s.out.Result(task, task.text("key")+" is stopping.")
		return nil
	}
	s.out.Result(task, task.text("key")+" is not running. "+standing(task))
	return nil
}

func (s *session) resumeCommand(n noun) *cobra.Command {
	cmd := n.verb("resume", "TASK", "Let a blocked task carry on")
	cmd.Long = cmd.Short + ".\n\nA task in review goes back to its agent, unless its review or merge was cut short: then that goes on."
	cmd.Example = "  agentco task resume ACME-1 --follow\n  agentco task resume ACME-1 --agent Codex\n  agentco task resume ACME-1 --fresh"
	flags := newForm(cmd, field{"agent", "assigneeAgentId", reference("agent"), "hand it to another agent, which starts from the handoff"},
		field{"fresh", "fresh", onOff(), "leave the agent's conversation behind, and start a new one from the handoff"})
	return s.restarting(cmd, "resume", "Resumed", flags)
}

// restarting makes a command of an action that sets a task going again, and can be followed.
func (s *session) restarting(cmd *cobra.Command, action, done string, flags form) *cobra.Command {
	n := taskNoun()
	follow := cmd.Flags().BoolP("follow", "f", false, `stream what follows and exit with its outcome, as "agentco run" does`)
	return s.about(n, cmd, func(id string) error {
		body, err := flags.body(s)
		if err != nil {
			return err
		}
		act := func() error {
			_, err := client.Post[record](s.ctx, s.api, n.path(id)+"/"+action, body)
			return flags.explain(err)
		}
		if *follow {
			before, err := client.Get[model.Task](s.ctx, s.api, n.path(id))
			if err != nil {
				return err
			}
			return s.attend(false, func() (model.Task, error) { return before, act() })
		}
		if err := act(); err != nil {
			return err
		}
		task, err := client.Get[record](s.ctx, s.api, n.path(id))
		if err != nil {
			return err
		}
		s.confirm(done, n, task)
		return nil
	})
}

func (s *session) runsCommand(n noun) *cobra.Command {
	return s.about(n, n.verb("runs", n.placeholder(), "List its runs, newest first"), func(id string) error { return s.listRuns(n, id) })
}

// listRuns lists those of a task or an agent.
func (s *session) listRuns(n noun, id string) error {
	runs, err := client.List[record](s.ctx, s.api, n.path(id)+"/runs")
	if err != nil {
		return err
	}
	for _, run := range runs {
		if command := run.text("command"); command != "" && !s.out.JSON {
			run["agentName"] = "$ " + command
		}
		if started, ended := model.Time(run.text("startedAt")), model.Time(run.text("endedAt")); started != "" && ended != "" && !s.out.JSON {
			run["took"] = shortDuration(ended.Time().Sub(started.Time()).Round(time.Second))
		}
	}
	usage := kind{show: func(_ *session, value any) string { return usageText(model.PayloadOf(value)) }}
	other := field{"agent", "agentName", kind{}, ""}
	if n.name == "agent" {
		other = field{"task", "taskKey", kind{}, ""}
	}
	s.tabulate(runs, []field{
		{"run", "id", kind{}, ""}, {"began", "createdAt", instant(), ""}, {"took", "took", kind{}, ""},
		{"step", "step", kind{}, ""}, other, {"status", "status", kind{}, ""}, {"reason", "reason", kind{}, ""}, {"usage", "usage", usage, ""},
	}, s.label(n.name, id)+" has had no run.")
	return nil
}

func (s *session) printHandoff(id string) error {
	runs, err := client.List[model.Run](s.ctx, s.api, "/tasks/"+id+"/runs")
	if err != nil {
		return err
	}
	for _, run := range runs {
		if run.HandoffPath == nil {
			continue
		}
		handoff, err := client.Get[api.Handoff](s.ctx, s.api, "/runs/"+run.ID+"/handoff")
		if err != nil {
			return err
		}
		s.out.Result(record{"runId": run.ID, "path": run.HandoffPath, "markdown": handoff.Markdown}, handoff.Markdown)
		return nil
	}
	return model.Errorf(model.NotFound, "%s has no handoff. One is written when a run ends without success, or when a session rotates.", s.label("task", id))
}
