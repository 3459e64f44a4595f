// Package cli is the command line. But for serve, its commands are clients of the API.
package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// Main runs a command and returns the exit status.
func Main(args []string) int {
	root := &cobra.Command{Use: "agentco", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(serveCommand())
	root.SetArgs(args)
	if err := root.ExecuteContext(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}
