package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/mcp"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
)

func (s *session) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp", Short: "Let your own assistant manage your companies, over MCP on stdin and stdout", Args: takes(0, 0),
		Long: "Serve tools over MCP, on stdin and stdout. Registered with your own assistant, it manages your companies as you.\n" +
			"Inside a run it has that run's tools instead, whatever the flags say, and Agentco sets that up by itself.",
		Example: "  claude mcp add --scope user agentco -- agentco mcp\n  codex mcp add agentco -- agentco mcp --allow-approvals",
	}
	var allowed mcp.Allowed
	cmd.Flags().BoolVar(&allowed.Approvals, "allow-approvals", false, "also let it answer approvals and questions, and change budgets")
	cmd.Flags().BoolVar(&allowed.Commands, "allow-commands", false, "also let it set commands that run unasked, and agents' autonomy")
	// The app sets this one, for a run's CLI.
	lacks := cmd.Flags().StringArray("lacks", nil, "something that the run does not have, whose tools are not listed")
	cmd.Flags().Lookup("lacks").Hidden = true
	cmd.RunE = func(*cobra.Command, []string) error {
		given, err := givenApp()
		switch runID := os.Getenv("AGENTCO_RUN_ID"); {
		case err != nil:
			return err
		case runID != "":
			return mcp.ServeRun(s.ctx, given, runID, os.Getenv("AGENTCO_RUN_KIND"), *lacks)
		case given.Token != "":
			return mcp.ServePerson(s.ctx, func(context.Context) (*client.Client, error) { return client.New(given), nil }, allowed)
		}
		s.dir, err = home.Default()
		if err != nil {
			return err
		}
		if err := refuseBelowRun(s.dir); err != nil {
			return err
		}
		return mcp.ServePerson(s.ctx, s.reach, allowed)
	}
	return cmd
}

// reach returns a client that starts the app whenever there is none.
func (s *session) reach(ctx context.Context) (*client.Client, error) {
	find := func(ctx context.Context) (home.Server, error) {
		if server, err := client.Find(ctx, s.dir); !errors.Is(err, client.ErrNoApp) {
			return server, err
		}
		return startApp(ctx, s.dir)
	}
	server, err := find(ctx)
	api, tries := client.New(server), 0
	api.Reconnect = func(ctx context.Context) (home.Server, error) {
		tries++
		if tries > 3 {
			return home.Server{}, model.Errorf(model.Unavailable, `Agentco keeps failing to answer. "agentco doctor" says why.`)
		}
		return find(ctx)
	}
	return api, err
}

// refuseBelowRun catches an agent's CLI that starts the server which the person
// registered for themselves. Some CLIs give a server none of the run's variables.
func refuseBelowRun(dir home.Dir) error {
	folders, _ := os.ReadDir(dir.Path("runs"))
	for _, folder := range folders {
		runID, _, _ := strings.Cut(folder.Name(), ".")
		members, err := proctree.New(runID).Members()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(members, func(member proctree.ID) bool { return member.PID == os.Getppid() }) {
			return model.Errorf(model.Forbidden, "An agent's run started this server without that run's token, and it does not act as you for an agent.")
		}
	}
	return nil
}
