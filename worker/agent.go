package worker

import (
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/worker/proctree"
)

const (
	stderrTail = 16 << 10
	// drainTimeout is how long a pipe may stay open and silent after the
	// run's processes are gone. Only a process that escaped can hold it.
	drainTimeout = time.Second
	// Output that is no longer kept is read in bursts with rests between them,
	// so that an agent in a loop leaves most of a core to the others.
	floodBurst = 10 * time.Millisecond
	floodRest  = 30 * time.Millisecond
)

// agent is the running CLI.
type agent struct {
	id             proctree.ID
	stdin          io.WriteCloser
	stdout, stderr *os.File

	// exited is closed once status is set. talkEnded is closed if the connector stops reading before
	// stdout has ended.
	exited, talkEnded chan struct{}
	status            syscall.WaitStatus
	// output counts the bytes read from both pipes.
	output atomic.Int64
	// overLimit is set once the output is past its limit.
	overLimit *atomic.Bool
	// stdoutParsed is set when all of stdout has become events.
	stdoutParsed atomic.Bool
	draining     atomic.Bool
	readers      sync.WaitGroup
	// tail is the end of standard error.
	tail []byte
}

// starter starts the agent on its standard input, output and error. It returns the
// process, and what waits for the agent's end.
type starter func(stdio [3]*os.File) (process *os.Process, wait func() syscall.WaitStatus, err error)

// unconfined starts a command as it is.
func unconfined(command connectors.Command, dir string) starter {
	return func(stdio [3]*os.File) (*os.Process, func() syscall.WaitStatus, error) {
		// In a session of its own, an agent that signals its group cannot hit the worker.
		cmd := spawn.Detached(command.Path, command.Args...)
		cmd.Dir, cmd.Env = dir, slices.Concat(command.Env, []string{"PWD=" + dir})
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdio[0], stdio[1], stdio[2]
		proctree.KillWithParent(cmd)
		if err := cmd.Start(); err != nil {
			return nil, nil, err
		}
		return cmd.Process, func() syscall.WaitStatus {
			status, _ := proctree.Reap(cmd.Process)
			return status
		}, nil
	}
}

func startAgent(start starter, tree *proctree.Tree) (*agent, error) {
	inRead, inWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	outRead, outWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	errRead, errWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	process, wait, err := start([3]*os.File{inRead, outWrite, errWrite})
	_ = errors.Join(inRead.Close(), outWrite.Close(), errWrite.Close())
	if err != nil {
		return nil, err
	}
	a := &agent{stdin: inWrite, stdout: outRead, stderr: errRead, exited: make(chan struct{}), talkEnded: make(chan struct{})}
	a.id, _ = proctree.Identify(process.Pid)
	tree.Note(process.Pid)
	go func() {
		defer close(a.exited)
		a.status = wait()
	}()
	return a, nil
}

// listen reads both pipes in the background. onStderr takes a line of standard error, and returns it
// without secrets. The tail keeps that cleaned line, since cutting a raw one could leave half of a
// secret.
func (a *agent) listen(conversation connectors.Conversation, emit func(connectors.Event), onStderr func(string) string) {
	a.readers.Go(func() {
		stdout := &pipe{agent: a, file: a.stdout}
		conversation.Talk(a.stdin, stdout, emit)
		a.stdoutParsed.Store(true)
		// If stdout has ended, the program may just have closed it, and may still be working.
		if !stdout.ended.Load() {
			close(a.talkEnded)
			_, _ = io.Copy(io.Discard, stdout)
		}
	})
	a.readers.Go(func() {
		connectors.ReadLines(&pipe{agent: a, file: a.stderr}, func(line []byte, _ bool) {
			a.tail = append(append(a.tail, onStderr(string(line))...), '\n')
			a.tail = a.tail[max(0, len(a.tail)-stderrTail):]
		})
	})
}

// drain returns when what the agent wrote has been read.
func (a *agent) drain() {
	a.draining.Store(true)
	_ = a.stdout.SetReadDeadline(time.Now().Add(drainTimeout))
	_ = a.stderr.SetReadDeadline(time.Now().Add(drainTimeout))
	a.readers.Wait()
}

// pipe is one of the agent's outputs. Any byte on it is a sign of life.
type pipe struct {
	agent  *agent
	file   *os.File
	ended  atomic.Bool
	rested time.Time
}

func (p *pipe) Read(buffer []byte) (int, error) {
	if p.agent.draining.Load() {
		_ = p.file.SetReadDeadline(time.Now().Add(drainTimeout))
	} else if (p.agent.overLimit.Load() || p.agent.output.Load() > MaxOutput) && time.Since(p.rested) > floodBurst {
		time.Sleep(floodRest)
		p.rested = time.Now()
	}
	n, err := p.file.Read(buffer)
	p.agent.output.Add(int64(n))
	p.ended.Store(err != nil)
	return n, err
}
