package fakemodel

import (
	"net/http"
	"time"
)

// What every whole answer is billed. Each wire format splits these in its own way.
const (
	InputTokens = 100
	// CachedTokens is a part of InputTokens.
	CachedTokens = 40
	OutputTokens = 20
	// thinkingTokens is a part of OutputTokens.
	thinkingTokens = 5
)

// StatusOverloaded is what Anthropic answers when it has no capacity.
const StatusOverloaded = 529

// Step is the model's answer to one request.
type Step struct {
	Thinking string
	Text     string
	Calls    []Call
	// Status, if set, makes the answer an HTTP error.
	Status     int
	RetryAfter time.Duration
	// Cut ends the stream after the text, before the model has finished.
	Cut bool
	// Dropped then also closes the connection, without ending the HTTP response.
	Dropped bool
	// Hold never answers.
	Hold bool
	// Repeat gives this answer to every request, until the next Script.
	Repeat bool
	// Lasts, if set, ends the repeating this long after its first request.
	Lasts time.Duration
	// Ready, if set, holds the answer back until it reports true.
	Ready func() bool
}

// Call is a use of a tool. One of Command, Path, Subagent and Tool is set.
type Call struct {
	// Command is run by the CLI's own shell tool. With Background the model goes on without its result.
	Command    string
	Background bool
	// Escalated asks Codex to run the command outside its sandbox.
	Escalated bool
	// Subagent is the script of a subagent that the CLI is asked to start.
	Subagent []Step
	// prompt is the subagent's, by which the server tells its requests from its parent's.
	prompt string
	// Path, which is absolute, is given Content by the CLI's own edit tool.
	Path    string
	Content string
	// Tool is called with Input. It is the name of a tool that the CLI offers,
	// or the end of one, since each CLI has its own prefix for MCP tools.
	Tool  string
	Input map[string]any
}

// Text is a message that ends the turn.
func Text(text string) Step { return Step{Text: text} }

// Shell runs a command.
func Shell(command string) Step { return Step{Calls: []Call{{Command: command}}} }

// Background starts a command and does not wait for it.
func Background(command string) Step {
	return Step{Calls: []Call{{Command: command, Background: true}}}
}

// Escalated is Shell for a command that needs more than Codex's sandbox allows.
func Escalated(command string) Step { return Step{Calls: []Call{{Command: command, Escalated: true}}} }

// Subagent starts a subagent in the way that the CLI does by default, and answers its requests with the steps.
func Subagent(steps ...Step) Step { return Step{Calls: []Call{{Subagent: steps}}} }

// Write creates the file at an absolute path. Content should end with a
// newline, since a patch cannot say that it does not.
func Write(path, content string) Step { return Step{Calls: []Call{{Path: path, Content: content}}} }

// Tool calls a tool by name.
func Tool(name string, input map[string]any) Step {
	return Step{Calls: []Call{{Tool: name, Input: input}}}
}

// Parallel makes the calls of several steps in one answer.
func Parallel(steps ...Step) Step {
	var all Step
	for _, step := range steps {
		all.Calls = append(all.Calls, step.Calls...)
	}
	return all
}

// Fail answers every request with an HTTP error. A zero retryAfter is not sent.
func Fail(status int, retryAfter time.Duration) Step {
	return Step{Status: status, RetryAfter: retryAfter, Repeat: true}
}

// Cut answers every request with a stream that breaks off after the text.
func Cut(text string) Step { return Step{Text: text, Cut: true, Repeat: true} }

// Drop is Cut by a connection that is lost.
func Drop(text string) Step { return Step{Text: text, Cut: true, Dropped: true, Repeat: true} }

// Hold keeps every request waiting until the CLI goes away.
func Hold() Step { return Step{Hold: true, Repeat: true} }

// Once limits a failure to one request, so that a retry gets the next step.
func (s Step) Once() Step {
	s.Repeat = false
	return s
}

// For limits a failure to a while, after which requests get the next step.
func (s Step) For(while time.Duration) Step {
	s.Lasts = while
	return s
}

// When holds the answer back until ready reports true.
func (s Step) When(ready func() bool) Step {
	s.Ready = ready
	return s
}

// script is the answers that are left for one conversation.
type script struct {
	steps []Step
	// since is when the first of them was first given.
	since time.Time
}

func (s *script) next() Step {
	if len(s.steps) > 0 && s.steps[0].Lasts > 0 && !s.since.IsZero() && time.Since(s.since) > s.steps[0].Lasts {
		s.steps, s.since = s.steps[1:], time.Time{}
	}
	if len(s.steps) == 0 {
		return Step{Status: http.StatusBadRequest, Text: "The test's script has no step left."}
	}
	step := s.steps[0]
	if !step.Repeat {
		s.steps = s.steps[1:]
	} else if s.since.IsZero() {
		s.since = time.Now()
	}
	return step
}
