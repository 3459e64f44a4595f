// Package connectors is the contract between a worker and an agent CLI: a request becomes a command
// line, and the CLI's output becomes events. Each CLI has a package below this one, and package
// catalog lists them.
//
// The worker gives a Request to a Connector, whose Prepare returns a Conversation. The worker starts
// that conversation's Command, and lets Talk turn the output into Events. When the process is gone,
// Outcome says how the run ended.
//
// The rest of this package is what all connectors do in the same way:
//
//   - Request.Decide allows a tool call, denies it or asks the person, by the agent's Autonomy.
//   - Turns decides whether the run is over when the model has ended a turn.
//   - Inbox has the comments that the person writes during the run, which go to the model as a Message.
//   - Needs says what a CLI must have in a sandbox.
//   - ClassifyError and Retry sort the errors of a model's provider.
//   - QuotaReporter bounds what a CLI says of a subscription's quota.
//   - ReadLines, Decode and Outbox read and write lines of JSON.
package connectors

import (
	"context"
	"encoding/json"
	"io"
)

// Autonomy is how much an agent may do without asking.
//
//agentco:enum
type Autonomy string

// The levels of autonomy, narrowest first.
const (
	ReadOnly Autonomy = "read_only"
	Ask      Autonomy = "ask"
	// Sandboxed asks nothing, and is held by the sandbox that the worker puts round the CLI.
	Sandboxed Autonomy = "sandboxed"
	Auto      Autonomy = "auto"
)

// Connector drives one kind of agent program.
type Connector interface {
	Describe() Description
	// Inspect asks an installed CLI for its version and whether it is signed
	// in. It calls no model.
	Inspect(ctx context.Context, program Program) (Inspection, error)
	// Prepare plans one run. It starts nothing.
	Prepare(req Request) (Conversation, error)
}

// Program is an executable with its whole environment.
type Program struct {
	Path string   `json:"path"`
	Env  []string `json:"env"`
}

// Request is everything that a connector needs for one run.
type Request struct {
	Program Program `json:"program"`
	// Args are the arguments of an agent that brings its own command.
	Args []string `json:"args,omitempty"`
	// Dir is the real path of the folder to work in.
	Dir string `json:"dir"`
	// ScratchDir is a private folder outside Dir that is removed after the run.
	ScratchDir string   `json:"scratchDir"`
	Prompt     string   `json:"prompt"`
	Model      string   `json:"model,omitempty"`
	Effort     string   `json:"effort,omitempty"`
	Autonomy   Autonomy `json:"autonomy"`
	// Images go with the prompt.
	Images []Image `json:"images,omitempty"`
	// InputsDir, if set, is a folder outside Dir that the agent may read at any
	// autonomy. Skills names the folders in its "skills", each with a SKILL.md.
	InputsDir string   `json:"givenDir,omitempty"`
	Skills    []string `json:"skills,omitempty"`
	// Tools is nil for a run that is given none.
	Tools *ToolServer `json:"tools,omitempty"`
	// Session is the conversation to resume. Its zero value starts a new one.
	Session Session `json:"session"`
	// Reminder, if set, is sent once as a prompt, if the model ends its turn without having concluded the
	// run (see Progress).
	Reminder string `json:"reminder,omitempty"`
	// Origin, if set, is the folder in the person's own checkout that Dir is a worktree of.
	// It has the settings that git ignores.
	Origin string `json:"origin,omitempty"`
	// Confined is set if the CLI runs in Agentco's sandbox. A sandbox of the CLI's own cannot start in there.
	Confined bool `json:"confined,omitempty"`
	// InTerminal is set on a request for a Reopener.
	InTerminal bool `json:"-"`

	// The rest is set by the worker. Without an Asker, a call that needs the person is denied.
	Asker Asker  `json:"-"`
	Inbox *Inbox `json:"-"`
	// Progress may take a moment, since it asks the app.
	Progress func() Progress `json:"-"`
	// MaxUSD, if not 0, is a spending limit for the CLI to enforce. It is set when the worker knows no
	// price for the model.
	MaxUSD float64 `json:"-"`
	// Inside is set if Confined is.
	Inside Inside `json:"-"`
}

// Session names a CLI's own conversation.
type Session struct {
	ID string `json:"id,omitempty"`
	// State is the connector's note to its next run on this session, such as
	// the totals of a CLI that reports usage cumulatively.
	State json.RawMessage `json:"state,omitempty"`
}

// Command is a command line. It runs in the request's Dir.
type Command struct {
	Path string
	Args []string
	// Env is the whole environment; of two entries with one name the later wins.
	Env []string
	// Ports are those on loopback where it calls a server of its own.
	Ports []int
}

// Conversation is one run of a CLI. The worker starts Command, calls Talk and,
// once Talk has returned and every process is gone, calls Outcome.
type Conversation interface {
	Command() Command
	// Talk sends the prompt and emits events until stdout ends. It may call
	// emit from several goroutines, and never after it has returned.
	Talk(stdin io.WriteCloser, stdout io.Reader, emit func(Event))
	Outcome(exit Exit) Outcome
}

// Canceller is a Conversation whose CLI can be asked to stop, before it gets any signal.
type Canceller interface {
	// Cancel is called at most once. The channel is closed when the CLI has stopped working.
	Cancel() <-chan struct{}
}
