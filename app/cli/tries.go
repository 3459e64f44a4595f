package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
)

func (s *session) tryCommand(n noun) *cobra.Command {
	cmd := n.verb("try", "TASK AGENT[=MODEL]...", "Give a task to two or three agents or models, each on its own branch")
	cmd.Long = cmd.Short + ".\n\nA task that has begun is one try already. Accepting one try cancels the others."
	cmd.Example = "  agentco task try ACME-1 Ada Grace\n  agentco task try ACME-1 Ada=sonnet Ada=opus"
	return s.aboutAnd(n, cmd, 1, model.MaxTries, func(id string, who []string) error {
		var request api.TriesRequest
		for _, one := range who {
			agent, modelName, _ := strings.Cut(one, "=")
			agentID, err := s.idOf("agent", agent)
			if err != nil {
				return err
			}
			request.Tries = append(request.Tries, model.TryFields{AssigneeAgentID: agentID, Model: modelName})
		}
		if _, err := client.Post[record](s.ctx, s.api, n.path(id)+"/tries", request); err != nil {
			return err
		}
		return s.listTries(id)
	})
}

func (s *session) listTries(id string) error {
	tries, err := client.Get[model.List[model.Try]](s.ctx, s.api, "/tasks/"+id+"/tries")
	if err != nil {
		return err
	}
	s.out.Data(tries)
	if s.out.JSON {
		return nil
	}
	if len(tries.Items) == 0 {
		s.out.Remark(`%s has no tries. "agentco task try" starts some.`, s.label("task", id))
		return nil
	}
	rows := [][]string{{"KEY", "AGENT", "MODEL", "STATUS", "REVIEW", "CHANGES", "COST"}}
	for _, try := range tries.Items {
		task, changes := try.Task, "unknown"
		if diff, err := client.Get[folders.Diff](s.ctx, s.api, "/tasks/"+task.ID+"/diff"); err == nil {
			changes = fmt.Sprintf("%s, +%d -%d", count(diff.FileCount, "file"), diff.Added, diff.Deleted)
		}
		rows = append(rows, []string{
			task.Key, s.label("agent", model.OrZero(task.AssigneeAgentID)), cmp.Or(task.Model, "its own"), string(task.Status),
			string(model.OrZero(task.ReviewStatus)), changes, costInWords(&try.Budget.USD.Spent, try.Budget.Gaps),
		})
	}
	s.out.Text(terminal.Table(rows))
	return nil
}
