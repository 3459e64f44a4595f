package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/quickstart"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

func (s *session) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run PROMPT", Short: "Put an agent to work in this folder, and stream what it does", Args: takes(1, -1),
		Long: `Put an agent to work in this folder, and stream what it does.

It uses the company, workspace and agent that fit, and makes those that are missing. It changes no
existing agent. A prompt of "-" is read from standard input. The agent's output goes to standard
output, and everything else to standard error.

It follows the task through its set-up, work, review and merge, and waits up to 15 minutes for an
app that has gone away. Ctrl-C stops the task; closing the terminal does not. The exit status is 0
if the task is done, or waits in review with nothing failed.`,
		Example: `  agentco run "add a test for the parser"
  agentco run --connector codex --autonomy auto "make the tests pass"
  agentco run --reviewer Rex --criterion-command "make test" "fix the parser"
  agentco run - < plan.md`,
	}
	flags := newForm(cmd, append([]field{
		{"agent", "agentId", reference("agent"), "who works on it"},
		{"connector", "connectorId", reference("connector"), "the CLI: claude, codex, gemini, opencode, or a connector you added"},
		{"model", "model", word("model"), "the model, if not the connector's"},
		{"autonomy", "autonomy", word("level"), autonomyHelp},
	}, reviewFields()...)...)
	whole := cmd.Flags().BoolP("verbose", "v", false, "also print thinking, standard error and the whole of each tool's output")
	s.addCompanyFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		prompt, err := orStdin(strings.Join(args, " "))
		if err != nil {
			return err
		}
		if strings.TrimSpace(prompt) == "" {
			return usagef("The prompt is empty. Say what the agent should do.")
		}
		here, err := os.Getwd()
		if err != nil {
			return model.Errorf(model.Invalid, "The current folder cannot be used: %v.", err)
		}
		if err := s.connect(); err != nil {
			return err
		}
		body, err := flags.body(s)
		if err != nil {
			return err
		}
		maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil })
		body["prompt"], body["folder"], body["companyId"] = prompt, here, s.companyID
		return s.attend(*whole, func() (model.Task, error) {
			result, err := client.Post[quickstart.Result](s.ctx, s.api, "/quick-tasks", body)
			if err != nil {
				return model.Task{}, flags.explain(err)
			}
			s.announce(result)
			return result.Task, nil
		})
	}
	return cmd
}

func (s *session) announce(result quickstart.Result) {
	if s.out.JSON {
		s.out.Data(struct {
			Type string `json:"type"`
			quickstart.Result
		}{"start", result})
		return
	}
	var made []string
	for _, part := range [][2]string{{"company", result.Company.Name}, {"workspace", result.Workspace.Name}, {"agent", result.Agent.Name}} {
		if slices.Contains(result.Created, part[0]) {
			made = append(made, fmt.Sprintf("%s %q", part[0], part[1]))
		}
	}
	if len(made) > 0 {
		s.out.Remark("Made %s.", strings.Join(made, ", "))
	}
	agent := result.Agent
	traits := []string{s.label("connector", agent.ConnectorID), agent.Model, "autonomy " + string(agent.Autonomy)}
	place := result.Workspace.LocalPath
	if result.Workspace.Isolation == model.IsolationWorktree && result.Workspace.Git {
		place = "a worktree of " + place
	}
	s.out.Remark("%s goes to %s (%s) in %s.", result.Task.Key, agent.Name,
		strings.Join(slices.DeleteFunc(traits, func(trait string) bool { return trait == "" }), ", "), place)
	if agent.Autonomy == connectors.Sandboxed {
		s.out.Remark("It asks nothing, and works in a sandbox: it can write this folder, and reach its model and the package registries.")
		return
	}
	if agent.Autonomy == connectors.Ask && slices.Contains(result.Created, "agent") {
		if status, _ := client.Get[engine.SandboxStatus](s.ctx, s.api, "/sandbox"); status.Detail != "" {
			s.out.Remark("%s", status.Detail)
		}
	}
	if agent.Autonomy == connectors.Ask || len(agent.Command) > 0 {
		if connector, _ := client.Get[clis.View](s.ctx, s.api, "/connectors/"+agent.ConnectorID); connector.AskNote != "" {
			s.out.Remark("%s", connector.AskNote)
		}
	}
}
