package sandbox

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"

	"github.com/agentco/agentco/connectors"
)

// Options say what runs in a sandbox.
type Options struct {
	Command connectors.Command
	Dir     string
	// Stdio are the command's standard input, output and error.
	Stdio [3]*os.File
	// Terminal makes the input the command's controlling terminal.
	Terminal bool
	// Folder is an empty one for the sandbox's own files. The caller ends with CleanUp of it.
	Folder string
	// Executable is Agentco's binary. The plan shows it.
	Executable string
	// MoreHosts, if set, returns the hosts that are allowed just now besides those of the plan.
	MoreHosts func() []string
	// Refused, if set, is called once for each host that was refused. It may be called from any goroutine.
	Refused func(RefusalError)
	// Unreachable, if set, is called whenever a host that is allowed could not be reached, from any goroutine.
	Unreachable func()
	// Started, if set, is called by Run when the command has started.
	Started func(*Sandbox)
}

func (o Options) noteUnreachable() {
	if o.Unreachable != nil {
		o.Unreachable()
	}
}

func (o Options) moreHosts() []string {
	if o.MoreHosts == nil {
		return nil
	}
	return o.MoreHosts()
}

// Sandbox is one that has been started.
type Sandbox struct {
	system  *system
	private *privateFolders
	network *network
}

// Start starts a command in a sandbox. The sandbox is killed when the calling thread ends,
// so the caller locks its goroutine to a thread first.
func Start(plan Plan, options Options) (*Sandbox, error) {
	if err := rememberLinks(options.Folder, plan.ReadOutside); err != nil {
		return nil, err
	}
	private, err := makePrivateFolders(plan, options.Folder)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{private: private, network: newNetwork(plan.Network, options)}
	s.system, err = startSystem(plan, options, private, s.network)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Process is the sandbox's outermost one.
func (s *Sandbox) Process() *os.Process { return s.system.process }

// Wait returns how the command ended. What it has left running goes on until Process is killed.
// reap waits for Process.
func (s *Sandbox) Wait(reap func(*os.Process) (syscall.WaitStatus, error)) syscall.WaitStatus {
	return s.system.wait(reap)
}

// Dial connects to a port on the sandbox's own loopback.
func (s *Sandbox) Dial(ctx context.Context, port int) (net.Conn, error) {
	return s.system.dial(ctx, port)
}

// Running reports whether there is a process with an id that is known inside the sandbox.
func (s *Sandbox) Running(pid int) bool { return s.system.running(pid) }

// Close writes refreshed logins back, and ends the sandbox's network.
func (s *Sandbox) Close() error {
	s.network.close()
	if s.system != nil {
		s.system.close()
	}
	return s.private.close()
}
