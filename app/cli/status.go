package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status", Short: "What was merged, needs you, healed, was spent and is running, since you last looked", Args: takes(0, 0),
		Example: "  agentco status\n  agentco status --since 12h --json",
	}
	s.addCompanyFlag(cmd)
	since := cmd.Flags().Duration("since", 0, "report on this `time`, such as 12h, and not on that since you last looked")
	seen := cmd.Flags().Bool("seen", false, "let the next status begin now")
	cmd.RunE = s.online(func([]string) error {
		query := url.Values{"companyId": {s.companyID}}
		if cmd.Flags().Changed("since") {
			if *since <= 0 {
				return usagef("--since is %s, and must be a time such as 30m or 12h.", shortDuration(*since))
			}
			query.Set("since", string(model.At(time.Now().Add(-*since))))
		}
		status, err := client.Get[model.Status](s.ctx, s.api, "/status?"+query.Encode())
		if err != nil {
			return err
		}
		s.out.Result(status, s.statusText(status))
		// A program's look is not the person's, and neither is one at a part.
		if !*seen && (s.out.JSON || *since != 0 || s.companyID != "") {
			return nil
		}
		_, err = client.Post[struct{}](s.ctx, s.api, "/status/seen", record{"clear": *seen})
		if client.CodeOf(err) == model.Forbidden && !*seen {
			return nil
		}
		return err
	})
	return cmd
}

func (s *session) statusText(status model.Status) string {
	sections := []string{"While you were away, since " + localTime(status.Since)}
	section := func(heading, body string) {
		sections = append(sections, heading+"\n"+terminal.Indent("  ", body))
	}

	waiting := cmp.Or(s.inboxText(status.Inbox.Items), nothingWaits)
	if more := status.Inbox.Total - len(status.Inbox.Items); more > 0 {
		waiting += fmt.Sprintf("\n\nand %d more: agentco inbox", more)
	}
	section(fmt.Sprintf("Needs you (%d)", status.Inbox.Total), strings.ReplaceAll(waiting, "\n\n", "\n"))
	section(fmt.Sprintf("Merged (%d)", status.Merged.Total), cmp.Or(finishedText(status.Merged), "Nothing was merged."))
	if status.Done.Total > 0 {
		section(fmt.Sprintf("Done without a merge (%d)", status.Done.Total), finishedText(status.Done))
	}

	var healed []string
	for _, line := range status.Healed {
		healed = append(healed, line.Text+" ("+strings.Join(line.TaskKeys, ", ")+")")
	}
	section("Went wrong and healed", cmp.Or(strings.Join(healed, "\n"), "Nothing had to heal."))
	section("Cost", spendText(status.Cost))

	var running [][]string
	for _, run := range status.Running {
		running = append(running, []string{run.Agent, run.TaskKey, run.TaskTitle, "for " + shortDuration(time.Since(run.Since.Time()).Round(time.Second))})
	}
	section(fmt.Sprintf("Running (%d)", len(running)), cmp.Or(terminal.Table(running), "Nothing is running."))

	var queue [][]string
	for _, merge := range status.MergeQueue {
		queue = append(queue, []string{merge.TaskKey, merge.TaskTitle, "for " + merge.Target, merge.State})
	}
	if len(queue) > 0 {
		section("Merge queue", terminal.Table(queue))
	}
	return strings.Join(sections, "\n\n")
}

func finishedText(finished model.Finished) string {
	var rows [][]string
	for _, task := range finished.Tasks {
		where := ""
		if task.Target != "" {
			where = "into " + task.Target
		}
		rows = append(rows, []string{task.Key, task.Title, task.Agent, where})
	}
	text := terminal.Table(rows)
	if more := finished.Total - len(rows); more > 0 {
		text += fmt.Sprintf("and %d more", more)
	}
	return text
}

func spendText(cost model.Cost) string {
	if cost.Runs == 0 {
		return "No usage was reported."
	}
	text := costInWords(cost.CostUSD, cost.Gaps) + " in " + count(cost.Runs, "run")
	if tokens := cost.InputTokens + cost.OutputTokens; tokens > 0 {
		text += ", with " + model.UnitTokens.Amount(float64(tokens))
	}
	return text
}
