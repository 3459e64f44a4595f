package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/worker/sandbox/firstprocess"
)

// answerTimeout is how long the first process may take to answer. It is slow only on a machine that is overloaded.
const answerTimeout = time.Minute

// system is a running bubblewrap, with the lines to its first process.
type system struct {
	process           *os.Process
	control, handover *net.UnixConn
	reports           *json.Decoder
	// handing is held from a request on handover to its answer.
	handing sync.Mutex
}

func startSystem(plan Plan, options Options, private *privateFolders, n *network) (*system, error) {
	said, saidWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer said.Close()
	s := &system{}
	err = s.startBubblewrap(plan.Tool, options, private, saidWriter)
	_ = saidWriter.Close()
	if err != nil {
		s.close()
		return nil, err
	}
	env, err := s.connectNetwork(n)
	if err != nil {
		s.abandon()
		text, _ := io.ReadAll(io.LimitReader(said, 2000))
		if len(text) == 0 {
			return nil, startError(err.Error())
		}
		return nil, startError(string(text))
	}
	command := options.Command
	command.Env = (&exec.Cmd{Env: slices.Concat(command.Env, env, []string{"PWD=" + options.Dir})}).Environ()
	if err := s.startJob(firstprocess.Job{Path: command.Path, Args: command.Args, Env: command.Env, Terminal: options.Terminal}); err != nil {
		s.abandon()
		return nil, err
	}
	return s, nil
}

func (s *system) startBubblewrap(tool string, options Options, private *privateFolders, said *os.File) (err error) {
	var control, handover *os.File
	s.control, control, err = socketPair()
	if err != nil {
		return err
	}
	defer control.Close()
	s.handover, handover, err = socketPair()
	if err != nil {
		return err
	}
	defer handover.Close()
	filter, err := filterFile()
	if err != nil {
		return err
	}
	defer filter.Close()

	args := append(bubblewrapArguments(private, options.Dir), "--seccomp", strconv.Itoa(firstprocess.FilterFD), "--", options.Executable, firstprocess.Command)
	cmd := spawn.Detached(tool, args...)
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	// The command can read the first process's environment.
	cmd.Env = []string{"GOMAXPROCS=1"}
	cmd.Dir, cmd.Stderr = "/", said
	cmd.ExtraFiles = []*os.File{control, handover, options.Stdio[0], options.Stdio[1], options.Stdio[2], filter}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("bubblewrap does not start: %w", err)
	}
	s.process, s.reports = cmd.Process, json.NewDecoder(s.control)
	return nil
}

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	file, theirs := os.NewFile(uintptr(fds[0]), "sandbox"), os.NewFile(uintptr(fds[1]), "sandbox")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return conn.(*net.UnixConn), theirs, nil
}

func filterFile() (*os.File, error) {
	program, err := systemCallFilter()
	if err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	if _, err := writer.Write(program); err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	return reader, nil
}

// connectNetwork listens in the sandbox for the relays and the proxy, and returns the proxy's variables.
func (s *system) connectNetwork(n *network) (env []string, err error) {
	for at, address := range n.loopbackServers() {
		listener, err := s.listen(at)
		if err != nil && at.Addr().Is6() {
			continue // This computer may have no IPv6.
		}
		if err != nil {
			return nil, err
		}
		go n.relay(listener, address)
	}
	listener, err := s.listen(netip.MustParseAddrPort("127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	return n.serveProxy(listener), nil
}

func (s *system) startJob(j firstprocess.Job) error {
	if err := json.NewEncoder(s.control).Encode(j); err != nil {
		return err
	}
	var started firstprocess.Report
	if err := s.reports.Decode(&started); err != nil {
		return fmt.Errorf("the sandbox ended before its command began: %w", err)
	}
	if started.Error != "" {
		return errors.New(strings.TrimSpace(started.Error))
	}
	return nil
}

// ask gets a descriptor from the first process.
func (s *system) ask(what byte) (*os.File, error) {
	s.handing.Lock()
	defer s.handing.Unlock()
	if err := s.handover.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
		return nil, err
	}
	if _, err := s.handover.Write([]byte{what}); err != nil {
		return nil, err
	}
	rights := make([]byte, unix.CmsgSpace(4))
	_, size, _, _, err := s.handover.ReadMsgUnix(make([]byte, 1), rights)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(rights[:size])
	if err != nil || len(messages) == 0 {
		return nil, errors.New("the sandbox gave no socket")
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fds[0]), "sandbox"), nil
}

func (s *system) listen(at netip.AddrPort) (net.Listener, error) {
	var what byte = firstprocess.AskIPv6Socket
	var address unix.Sockaddr = &unix.SockaddrInet6{Port: int(at.Port()), Addr: at.Addr().As16()}
	if at.Addr().Is4() {
		what, address = firstprocess.AskIPv4Socket, &unix.SockaddrInet4{Port: int(at.Port()), Addr: at.Addr().As4()}
	}
	socket, err := s.ask(what)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	if err := unix.Bind(int(socket.Fd()), address); err != nil {
		return nil, fmt.Errorf("cannot listen on %s in the sandbox: %w", at, err)
	}
	if err := unix.Listen(int(socket.Fd()), unix.SOMAXCONN); err != nil {
		return nil, err
	}
	return net.FileListener(socket)
}

func (s *system) dial(_ context.Context, port int) (net.Conn, error) {
	conn, err := s.connect(firstprocess.AskIPv4Socket, &unix.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}})
	if !errors.Is(err, unix.ECONNREFUSED) {
		return conn, err
	}
	// A server that was told to listen on "localhost" may have taken only this address.
	if conn, failure := s.connect(firstprocess.AskIPv6Socket, &unix.SockaddrInet6{Port: port, Addr: netip.IPv6Loopback().As16()}); failure == nil {
		return conn, nil
	}
	return nil, err
}

func (s *system) connect(what byte, address unix.Sockaddr) (net.Conn, error) {
	socket, err := s.ask(what)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	// On loopback a connect is answered at once.
	for {
		err = unix.Connect(int(socket.Fd()), address)
		if !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if err != nil && !errors.Is(err, unix.EISCONN) {
		return nil, err
	}
	return net.FileConn(socket)
}

func (s *system) running(pid int) bool {
	proc, err := s.ask(firstprocess.AskProcFolder)
	if err != nil {
		return false
	}
	defer proc.Close()
	return unix.Faccessat(int(proc.Fd()), strconv.Itoa(pid), unix.F_OK, 0) == nil
}

func (s *system) wait(reap func(*os.Process) (syscall.WaitStatus, error)) syscall.WaitStatus {
	reaped := make(chan struct{})
	go func() {
		defer close(reaped)
		_, _ = reap(s.process)
	}()
	var ended firstprocess.Report
	if err := s.reports.Decode(&ended); err != nil {
		// The first process was killed, and the kernel has killed the others.
		return syscall.WaitStatus(syscall.SIGKILL)
	}
	if ended.Last {
		<-reaped
	}
	return ended.Status
}

func (s *system) kill() { _ = s.process.Kill() }

// abandon ends a sandbox whose command has not started.
func (s *system) abandon() {
	s.close()
	s.kill()
	_, _ = s.process.Wait()
}

func (s *system) close() {
	for _, conn := range []*net.UnixConn{s.control, s.handover} {
		if conn != nil {
			_ = conn.Close()
		}
	}
}
