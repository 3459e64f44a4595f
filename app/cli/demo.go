package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/demo"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/server"
)

func demoAgentCommand() *cobra.Command {
	return &cobra.Command{
		Use: demo.Subcommand + " PART", Hidden: true, Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return demo.Act(cmd.Context(), args[0], os.Stdin, os.Stdout)
		},
	}
}

func (s *session) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "See a crash and its recovery; needs no account", Args: takes(0, 0),
		Long: `See a crash and its recovery, in about ten seconds.

Scripted agents work in a sample git repository, and one worker is really killed. The demo needs
only git. It has a temporary data folder of its own, which it removes, and leaves yours alone.`,
	}
	keep := cmd.Flags().Bool("keep", false, "leave the demo's folder and app, to look at in a browser")
	cmd.RunE = func(*cobra.Command, []string) error { return s.demo(*keep) }
	return cmd
}

func (s *session) demo(keep bool) error {
	ctx, stop := signal.NotifyContext(s.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	// Closed output must not skip the clean-up. The signal alone does not mean that: the app's sockets raise it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// The user's own settings, such as AGENTCO_MAX_RUNS=0, are not for the demo's app.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AGENTCO_") {
			_ = os.Unsetenv(name)
		}
	}
	root, err := os.MkdirTemp("", "agentco-demo-")
	if err != nil {
		return fmt.Errorf("the demo cannot make its temporary folder: %w", err)
	}
	dir, err := home.At(filepath.Join(root, "data"))
	if err != nil {
		return removeDemo(ctx, root, err)
	}
	if err := s.playDemo(ctx, dir, interrupt); err != nil {
		return removeDemo(ctx, root, err)
	}
	if keep {
		return s.keepDemo(dir)
	}
	if err := removeDemo(ctx, root, nil); err != nil {
		return err
	}
	s.out.Result(record{"type": "end"}, "\nThe demo has removed its folder. Next, in a folder of yours: agentco run \"add a test for the parser\"")
	return nil
}

// removeDemo deletes the demo's folder, and returns the command's error: a failure
// to delete comes first, then an interruption, and then the demo's own failure.
func removeDemo(ctx context.Context, root string, failure error) error {
	interrupted := ctx.Err() != nil
	if err := os.RemoveAll(root); err != nil {
		return err
	}
	if interrupted {
		return errInterrupted
	}
	return failure
}

// playDemo leaves no process behind. It calls interrupt once nobody reads what it prints.
func (s *session) playDemo(ctx context.Context, dir home.Dir, interrupt func()) (err error) {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	app, err := server.Start(ctx, server.Options{Home: dir, Executable: executable, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()
	sample, err := demo.SetUp(ctx, client.New(app.Server), filepath.Join(filepath.Dir(string(dir)), "tea-shop"), executable)
	if err != nil {
		return err
	}
	chapter := 0
	err = sample.Play(ctx, func(step demo.Step) {
		text := terminal.Indent("   ", step.Text)
		switch step.Type {
		case demo.Chapter:
			chapter++
			text = fmt.Sprintf("\n%d. %s", chapter, step.Text)
		case demo.Said, demo.Document:
			text = terminal.Indent("   │ ", step.Text)
		}
		s.out.Result(step, text)
		if s.out.Failure() != nil {
			interrupt()
		}
	})
	ending, cancel := context.WithTimeout(s.ctx, time.Minute)
	defer cancel()
	if err != nil {
		err = errors.Join(err, sample.Stop(ending))
	}
	return err
}

// keepDemo hands the demo's data folder to an app that outlives the command.
func (s *session) keepDemo(dir home.Dir) error {
	app, err := startApp(s.ctx, dir)
	if err != nil {
		return err
	}
	s.api = client.New(app)
	link, err := s.newLink(false)
	if err != nil {
		return err
	}
	root := filepath.Dir(string(dir))
	s.out.Result(record{"type": "end", "url": link.URL, "folder": root, "dataFolder": dir}, fmt.Sprintf(`
The demo's app is still running. This link to it works once:
   %s
With %s=%s set, commands go to that app:
"agentco open" makes another link, and "agentco shutdown" closes it. Then delete %s.`, link.URL, home.Variable, dir, root))
	return nil
}
