package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/Use-Tusk/fence/pkg/fence"

	"github.com/agentco/agentco/connectors/spawn"
)

// CanReplace says whether a Mount can show something else in the place of the person's files.
const CanReplace = false

// EndsWithProcess says whether Sandbox.Process is apart from the command, and takes all with it when it ends.
const EndsWithProcess = false

const sandboxExec = "/usr/bin/sandbox-exec"

func findTool(func(string) (string, error)) (string, error) {
	if _, err := os.Stat(sandboxExec); err != nil {
		return "", errors.New("this macOS has no sandbox-exec")
	}
	return sandboxExec, nil
}

// SystemMounts returns those that every plan begins with. Seatbelt shows the system by itself.
func SystemMounts() []Mount { return nil }

// system is a command under Seatbelt. It shares the computer's network and its processes.
type system struct {
	process   *os.Process
	temporary temporaryFolders
}

func startSystem(plan Plan, options Options, private *privateFolders, n *network) (*system, error) {
	profile, err := baseProfile()
	if err != nil {
		return nil, err
	}
	env, err := private.redirect(options.Command.Env)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	ports := append([]int{listener.Addr().(*net.TCPAddr).Port}, options.Command.Ports...)
	if plan.Network.Port != 0 {
		ports = append(ports, plan.Network.Port)
	}
	for at := range n.loopbackServers() {
		ports = append(ports, int(at.Port()))
	}
	usersTemporary, err := spawn.Command(context.Background(), "/usr/bin/getconf", "DARWIN_USER_TEMP_DIR").Output()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot find the user's temporary folder: %w", err), listener.Close())
	}
	temporary, err := makeTemporaryFolders(strings.TrimSpace(string(usersTemporary)))
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	profile += seatbeltRules(slices.Concat(private.mounts, temporary.mounts), ports)

	cmd := spawn.Detached(plan.Tool, append([]string{"-p", profile, options.Command.Path}, options.Command.Args...)...)
	cmd.SysProcAttr.Setctty = options.Terminal
	cmd.Dir, cmd.Env = options.Dir, slices.Concat(env, n.serveProxy(listener), temporary.env(), []string{"PWD=" + options.Dir})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = options.Stdio[0], options.Stdio[1], options.Stdio[2]
	if err := cmd.Start(); err != nil {
		temporary.remove()
		return nil, err
	}
	return &system{process: cmd.Process, temporary: temporary}, nil
}

// baseProfile returns Fence's profile for a command that may listen on loopback, and connect nowhere.
func baseProfile() (string, error) {
	config := fence.DefaultConfig()
	config.AllowPty = true
	config.Network.AllowLocalBinding, config.Network.AllowLocalOutbound = true, new(false)
	manager := fence.NewManager(config, false, false)
	defer manager.Cleanup()
	wrapped, err := manager.WrapCommand("true")
	if err != nil {
		return "", err
	}
	profile, err := profileIn(wrapped)
	if err != nil {
		return "", err
	}
	// Fence's own proxies are closed again, and another server may get their ports.
	for _, port := range []int{manager.HTTPPort(), manager.SOCKSPort()} {
		profile += "\n(deny network-outbound (remote ip \"localhost:" + strconv.Itoa(port) + "\"))"
	}
	// This service opens documents and programs, which then run outside.
	return profile + "\n(deny mach-lookup (global-name \"com.apple.coreservices.launchservicesd\"))\n", nil
}

func (s *system) dial(ctx context.Context, port int) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("localhost", strconv.Itoa(port)))
}

func (s *system) running(pid int) bool { return pid > 0 && syscall.Kill(pid, 0) == nil }

func (s *system) wait(reap func(*os.Process) (syscall.WaitStatus, error)) syscall.WaitStatus {
	status, _ := reap(s.process)
	return status
}

func (s *system) kill() { _ = syscall.Kill(-s.process.Pid, syscall.SIGKILL) }

func (s *system) close() { s.temporary.remove() }
