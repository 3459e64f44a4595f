package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/mcp"
	"github.com/agentco/agentco/db"
)

func (s *session) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve a run's tools over MCP, on stdin and stdout", Args: takes(0, 0),
		Long: "Serve a run's tools over MCP, on stdin and stdout. Agentco gives this server to every run of an agent CLI.",
		RunE: func(*cobra.Command, []string) error {
			for _, name := range []string{"AGENTCO_RUN_ID", "AGENTCO_URL", "AGENTCO_TOKEN"} {
				if os.Getenv(name) == "" {
					return db.Errorf(db.Unauthorized, `"agentco mcp" works only inside a run, and %s is not set. `+
						"Agentco gives it to each run by itself, so there is nothing to set up.", name)
				}
			}
			return mcp.Serve(s.ctx, home.Server{URL: os.Getenv("AGENTCO_URL"), Token: os.Getenv("AGENTCO_TOKEN")}, os.Getenv("AGENTCO_RUN_ID"))
		},
	}
}
