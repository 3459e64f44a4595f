//go:build !linux

package sandbox

import (
	"fmt"
	"os"
)

// Init is the first process of a sandbox, which only Linux has.
func Init() int {
	fmt.Fprintln(os.Stderr, "This is started by Agentco on Linux, not by hand.")
	return 2
}
