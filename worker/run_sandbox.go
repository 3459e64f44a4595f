package worker

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/worker/proctree"
	"github.com/agentco/agentco/worker/sandbox"
)

// RefusalsVariable names, in a sandbox, the file that lists the connections that were refused.
const RefusalsVariable = "AGENTCO_REFUSALS"

// maxRefusals bounds the hosts that one run tells of, so that it cannot flood the inbox.
const maxRefusals = 20

// confinement is a run's sandbox. It is the connectors.Inside of its connector.
type confinement struct {
	*sandbox.Sandbox
	run *run
	// journaled is closed once the agent is in the journal, where it has to be the second record.
	journaled chan struct{}
	// unreachable is set once a host that is allowed could not be reached.
	unreachable atomic.Bool

	mu       sync.Mutex
	refusals []string
	closed   bool
}

func (c *confinement) starter(command connectors.Command) starter {
	return func(stdio [3]*os.File) (*os.Process, func() syscall.WaitStatus, error) {
		folder, plan := c.run.folder, *c.run.spec.Sandbox
		if err := folder.touch(refusalsFile); err != nil {
			return nil, nil, err
		}
		for _, name := range []string{scratchDir, inputsDir, refusalsFile} {
			plan.Mounts = append(plan.Mounts, sandbox.Mount{Path: folder.path(name), Access: sandbox.Read})
		}
		executable, err := os.Executable()
		if err != nil {
			return nil, nil, err
		}
		command.Env = append(command.Env, RefusalsVariable+"="+folder.path(refusalsFile))
		c.Sandbox, err = sandbox.Start(plan, sandbox.Options{
			Command: command, Dir: c.run.spec.Request.Dir, Stdio: stdio, Folder: folder.path(sandboxDir), Executable: executable,
			MoreHosts: func() []string { return folder.permits().Hosts }, Refused: c.noteRefusal,
			Unreachable: func() { c.unreachable.Store(true) },
		})
		if err != nil {
			return nil, nil, err
		}
		return c.Process(), func() syscall.WaitStatus { return c.Wait(proctree.Reap) }, nil
	}
}

// began is called when the sandbox's outermost process is in the journal.
func (c *confinement) began(outermost proctree.ID) {
	close(c.journaled)
	if sandbox.EndsWithProcess {
		c.run.tree.Spare(outermost)
	}
}

func (c *confinement) noteRefusal(refusal sandbox.RefusalError) {
	<-c.journaled
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || len(c.refusals) >= maxRefusals {
		return
	}
	event := connectors.Event{Type: connectors.EventNotice, Text: refusal.Error()}
	if c.run.spec.Connector == process.Kind {
		// What a command prints is what its agent is shown if it fails.
		event.Type = connectors.EventStderr
	}
	told := c.run.write(event).Text
	c.refusals = append(c.refusals, told)
	_ = c.run.folder.overwrite(refusalsFile, []byte(strings.Join(c.refusals, "\n")+"\n"))
	// A name with a secret in it is an attempt to send that out, and nothing to ask about.
	if !refusal.LeadsHere && told == event.Text {
		_ = c.run.journal.append(Record{RefusedHost: refusal.Host}, false)
	}
}

// Refusals implements connectors.Inside.
func (c *confinement) Refusals() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.refusals, "\n")
}

// explain corrects an outage that was the sandbox's refusal of the model's host, which no waiting mends.
// Most CLIs cannot tell the two apart. It was a refusal if the model never answered, and the only
// connections that failed were refused.
func (c *confinement) explain(verdict connectors.Outcome) connectors.Outcome {
	refusals := c.Refusals()
	if !verdict.Unreached || refusals == "" || c.unreachable.Load() || c.run.worked.Load() {
		return verdict
	}
	return connectors.Outcome{Failure: connectors.FailureOther, Message: verdict.Message + "\n" + refusals}
}

func (c *confinement) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	if err := c.Close(); err != nil {
		c.run.write(connectors.Event{Type: connectors.EventError, Text: err.Error()})
	}
}
