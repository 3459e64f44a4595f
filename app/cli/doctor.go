package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/clis"
)

func (s *session) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the records, the workers and the agent CLIs", Args: takes(0, 0),
		Long: "Check the records, the workers and the agent CLIs. It fails if a check does; a warning is only advice.",
		RunE: func(*cobra.Command, []string) error {
			report, err := s.examine()
			if err != nil {
				report = engine.Report{Checks: []engine.Check{{Name: "app", Status: engine.Fail, Detail: err.Error()}}}
			}
			var rows [][]string
			for _, check := range report.Checks {
				rows = append(rows, []string{string(check.Status), check.Name, withLocalTimes(check.Detail)})
			}
			if s.out.Result(report, terminal.Table(rows)); !report.OK {
				return errFailed
			}
			return nil
		},
	}
}

func (s *session) examine() (engine.Report, error) {
	if err := s.connect(); err != nil {
		return engine.Report{}, err
	}
	keys := slices.DeleteFunc(clis.ProviderKeys(), func(name string) bool { return os.Getenv(name) == "" })
	return client.Get[engine.Report](s.ctx, s.api, "/doctor?keys="+strings.Join(keys, ","))
}
