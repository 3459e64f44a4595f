package agentcli

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/connectors/spawn"
)

// Result is what a connector made of one run.
type Result struct {
	Events  []connectors.Event
	Outcome connectors.Outcome
	Stdout  []byte
	Exit    connectors.Exit
}

// Request returns a request for the CLI in a new, empty workspace.
func (c CLI) Request(t testing.TB, autonomy connectors.Autonomy) connectors.Request {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return connectors.Request{
		Program: c.Program(), Dir: dir, ScratchDir: t.TempDir(), Prompt: "Do the task.", Model: c.Model, Autonomy: autonomy,
	}
}

// Prepare plans a run with the connector of a kind.
func Prepare(t testing.TB, kind string, req connectors.Request) connectors.Conversation {
	t.Helper()
	connector, found := catalog.Find(kind)
	require.True(t, found, "there is no connector %s", kind)
	conversation, err := connector.Prepare(req)
	require.NoError(t, err)
	return conversation
}

// Run takes the CLI through a request with its connector alone, without a
// worker or the app.
func (c CLI) Run(t testing.TB, req connectors.Request) Result {
	t.Helper()
	return Run(t, Prepare(t, c.Kind, req), req.Dir)
}

// Run starts a conversation's command in a folder and talks to it.
func Run(t testing.TB, conversation connectors.Conversation, dir string) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	command := conversation.Command()
	cmd := spawn.Command(ctx, command.Path, command.Args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = dir, slices.Concat(command.Env, []string{"PWD=" + dir}), &stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, input := io.Pipe()
	cmd.Stdout = input
	require.NoError(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		_ = input.Close()
	}()

	events := Talk(conversation, stdin, io.TeeReader(output, &stdout), func() { time.AfterFunc(10*time.Second, cancel) })
	require.NotErrorIs(t, ctx.Err(), context.DeadlineExceeded, "the CLI did not finish:\n%s\n%s", &stdout, &stderr)
	exit := connectors.Exit{Code: max(0, cmd.ProcessState.ExitCode()), Stderr: stderr.String()}
	return Result{Events: events, Outcome: conversation.Outcome(exit), Stdout: stdout.Bytes(), Exit: exit}
}

// Talk collects a conversation's events, and calls finished at EventFinished.
func Talk(conversation connectors.Conversation, stdin io.WriteCloser, stdout io.Reader, finished func()) []connectors.Event {
	var mu sync.Mutex
	var events []connectors.Event
	conversation.Talk(stdin, stdout, func(event connectors.Event) {
		mu.Lock()
		defer mu.Unlock()
		events = append(events, event)
		if event.Type == connectors.EventFinished {
			finished()
		}
	})
	return events
}

// Of returns the events of some types, in order.
func (r Result) Of(types ...connectors.EventType) []connectors.Event {
	return slices.DeleteFunc(slices.Clone(r.Events), func(e connectors.Event) bool { return !slices.Contains(types, e.Type) })
}

// Texts returns the text of each event of a type.
func (r Result) Texts(kind connectors.EventType) []string {
	var texts []string
	for _, event := range r.Of(kind) {
		texts = append(texts, event.Text)
	}
	return texts
}

// Session is the last session that the run named.
func (r Result) Session() (session connectors.Session) {
	for _, event := range r.Of(connectors.EventSession) {
		session = *event.Session
	}
	return session
}

// Usage is the run's usage, or nil if it reported none.
func (r Result) Usage() (usage *connectors.Usage) {
	for _, event := range r.Of(connectors.EventUsage) {
		usage = event.Usage
	}
	return usage
}
