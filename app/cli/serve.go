package cli

import (
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/server"
)

func serveCommand() *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the app without a window", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			dir, err := home.Default()
			if err != nil {
				return err
			}
			executable, err := os.Executable()
			if err != nil {
				return err
			}
			log := slog.New(slog.NewTextHandler(os.Stderr, nil))
			app, err := server.Start(ctx, server.Options{Home: dir, Addr: addr, Executable: executable, Log: log})
			if err != nil {
				return err
			}
			log.Info("listening", "url", app.URL, "data", dir)
			select {
			case <-ctx.Done():
			case <-app.Done:
			}
			return app.Close()
		},
	}
	cmd.Flags().StringVar(&addr, "addr", server.DefaultAddr, "loopback address to listen on; port 0 takes the last port, or any that is free")
	cmd.Flags().Bool("detached", false, "")
	return cmd
}
