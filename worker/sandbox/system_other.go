//go:build !linux && !darwin

package sandbox

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"
)

// CanReplace says whether a Mount can show something else in the place of the person's files.
const CanReplace = false

// EndsWithProcess says whether Sandbox.Process is apart from the command, and takes all with it when it ends.
const EndsWithProcess = false

var errNoSandbox = errors.New("Agentco has no sandbox for Windows yet. Under WSL 2 it has that of Linux") //nolint:staticcheck // It begins with a name.

func findTool(func(string) (string, error)) (string, error) { return "", errNoSandbox }

// SystemMounts returns those that every plan begins with.
func SystemMounts() []Mount { return nil }

// system is never made here: Start fails.
type system struct{ process *os.Process }

func startSystem(Plan, Options, *privateFolders, *network) (*system, error) { return nil, errNoSandbox }

func (*system) dial(context.Context, int) (net.Conn, error) { return nil, errNoSandbox }
func (*system) running(int) bool                            { return false }
func (*system) kill()                                       {}
func (*system) close()                                      {}

func (s *system) wait(reap func(*os.Process) (syscall.WaitStatus, error)) syscall.WaitStatus {
	status, _ := reap(s.process)
	return status
}
