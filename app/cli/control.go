package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// controlCommands are the verbs that hold an agent or a company, and let it go on.
func (s *session) controlCommands(n noun, termination string) (commands []*cobra.Command) {
	for _, c := range []struct {
		control     model.Control
		short, done string
	}{
		{model.Pause, "Start no new run, and let the live ones finish", "%s is paused. Live runs finish, and no new one starts."},
		{model.Stop, "Pause it, and stop its live runs", "%s is stopped. Its work goes on when you resume it."},
		{model.Resume, "Let it work again, also on what its stop cut short", "%s can work again."},
		{model.Terminate, termination, "%s takes no more work. Resuming it brings it back."},
	} {
		cmd := n.verb(string(c.control), n.placeholder(), c.short)
		cmd.Example = fmt.Sprintf("  agentco %s %s %s", n.name, c.control, map[string]string{"agent": "Ada", "company": "Acme"}[n.name])
		commands = append(commands, s.about(n, cmd, func(id string) error {
			r, err := client.Post[record](s.ctx, s.api, n.path(id)+"/"+string(c.control), nil)
			if err != nil {
				return err
			}
			s.out.Result(r, fmt.Sprintf(c.done, n.label(r)))
			return nil
		}))
	}
	return commands
}

func (s *session) stopAllCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop-all", Short: "Pause every company, and stop every run", Args: takes(0, 0),
		Long:    "Pause every company, stop every run, and wait until their processes are gone. Nothing is lost:\n\"agentco company resume\" lets a company's work go on.",
		Example: "  agentco stop-all",
		RunE: s.online(func([]string) error {
			// Only for the report, so a failure does not stand in the way of the stop.
			live, _ := s.liveRuns()
			if _, err := client.Post[struct{}](s.ctx, s.api, "/stop-all", nil); err != nil {
				return err
			}
			ids, subjects, text := []string{}, []string{}, `Every company is paused, and nothing runs. "agentco company resume COMPANY" lets one go on.`
			for _, run := range live {
				ids, subjects = append(ids, run.ID), append(subjects, subjectOf(run))
			}
			if len(live) > 0 {
				text = "Stopped the work on " + strings.Join(subjects, ", ") + ".\n" + text
			}
			s.out.Result(record{"stoppedRuns": ids}, text)
			return nil
		}),
	}
}

// liveRuns returns those of every company.
func (s *session) liveRuns() (live []model.Run, err error) {
	paths, err := s.companyPaths("", "runs")
	for _, path := range paths {
		// In this order, a run that starts meanwhile is seen twice rather than never.
		for _, status := range []model.RunStatus{model.RunQueued, model.RunRunning} {
			runs, err := client.List[model.Run](s.ctx, s.api, path+"?status="+string(status))
			if err != nil {
				return live, err
			}
			for _, run := range runs {
				if !slices.ContainsFunc(live, func(seen model.Run) bool { return seen.ID == run.ID }) {
					live = append(live, run)
				}
			}
		}
	}
	return live, err
}

// subjectOf says what a run works on.
func subjectOf(run model.Run) string {
	if run.Step == model.StepReply {
		return run.AgentName + "'s reply"
	}
	return run.TaskKey
}
