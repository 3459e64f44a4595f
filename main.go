// Agentco runs a company of coding agents on one computer.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/agentco/agentco/app/cli"
	"github.com/agentco/agentco/app/desktop"
	"github.com/agentco/agentco/worker"
)

// A sandbox's first process is this binary too, and does not get this far: see worker/sandbox/firstprocess.
func main() {
	switch args := os.Args[1:]; {
	case len(args) > 0 && args[0] == worker.Subcommand:
		os.Exit(worker.Main(args[1:]))
	case len(args) > 0 || !desktop.Available:
		os.Exit(cli.Main(args))
	}
	if err := desktop.Run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
