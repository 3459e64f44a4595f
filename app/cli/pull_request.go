package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) pullRequestCommand(n noun) *cobra.Command {
	cmd := n.verb("pr", "TASK", "Push a task's branch and open a pull request with gh", "pull-request")
	cmd.Long = cmd.Short + ".\n\nThe hooks and the workspace's check command run first, as for a merge. A pull request that is open gets the new work."
	consent := allowSecretsFlag(cmd, "push it although its files have secrets in them")
	flags := newForm(cmd, field{"draft", "draft", onOff(), "open it as a draft (default as its workspace says)"})
	return s.about(n, cmd, func(id string) error {
		body, err := flags.body(s)
		if err != nil {
			return err
		}
		task, err := client.Post[record](s.ctx, s.api, "/tasks/"+id+"/pull-request?"+consent(), body)
		if err != nil {
			return err
		}
		s.out.Result(task, task.text("pullRequestUrl"))
		return nil
	})
}

func (s *session) printChecks(id string) error {
	task, err := client.Post[model.Task](s.ctx, s.api, "/tasks/"+id+"/pull-request/refresh", nil)
	if err != nil {
		return err
	}
	s.out.Result(task.PullRequest, pullRequestText(*task.PullRequest))
	return nil
}

func pullRequestText(pr model.PullRequest) string {
	state := string(pr.State)
	if pr.Draft && pr.State == model.PullRequestOpen {
		state += ", as a draft"
	}
	if pr.Conflict {
		state += ", with a conflict"
	}
	lines := []string{strings.TrimSpace(fmt.Sprintf("Pull request: %s  %s", state, pr.URL))}
	words := strings.NewReplacer("_", " ").Replace
	for _, check := range pr.Checks {
		lines = append(lines, "   "+terminal.Fit(words(string(check.Status))+": "+check.Name, 2*previewWidth))
	}
	for _, review := range pr.Reviews {
		lines = append(lines, "   "+terminal.Fit(words(string(review.Stance))+": "+review.Author, 2*previewWidth))
	}
	if note := cmp.Or(pr.Problem, pr.LeftToDo); note != "" {
		lines = append(lines, note)
	}
	return strings.Join(lines, "\n")
}

// pushedText says what has become of a task whose work has been pushed.
func pushedText(task model.Task) string {
	if pr := task.PullRequest; pr.IsOpen() {
		return fmt.Sprintf("%s is in its pull request, and is done when that is merged: %s", task.Key, pr.URL)
	}
	return model.OrZero(task.PullRequest).LeftToDo
}
