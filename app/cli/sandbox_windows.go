package cli

import (
	"os"

	"github.com/agentco/agentco/worker/sandbox"
)

// attach gives a sandbox this command's input and output.
func attach(options *sandbox.Options) (detach func(), err error) {
	options.Stdio = [3]*os.File{os.Stdin, os.Stdout, os.Stderr}
	return func() {}, nil
}
