// Package fakemodel is a scripted model server on loopback. It speaks the
// Anthropic Messages, OpenAI Responses, OpenAI chat completions and Gemini wire
// formats, so one script drives any of the real agent CLIs.
package fakemodel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Server gives each request the next step of its script.
type Server struct {
	URL string
	t   testing.TB

	mu     sync.Mutex
	script script
	// subagents has the script of each subagent, by its prompt.
	subagents map[string]*script
	// respond, if set, takes the place of the scripts.
	respond  func(Request) Step
	requests []Request
	answers  int
	speed    Speed
	refused  string
	quota    Quota
	// outage, if set, answers in place of the scripts.
	outage   *Step
	listener net.Listener
	// serving is nil while the server is down.
	serving *http.Server
}

// Speed is how long the model takes. Its zero value answers at once.
type Speed struct {
	// Think passes before an answer begins, and Chunk before each piece of its stream.
	Think, Chunk time.Duration
}

// Slow makes an answer take longer than a worker waits for a CLI that has given its result.
var Slow = Speed{Think: 2500 * time.Millisecond, Chunk: 50 * time.Millisecond}

// format is one vendor's wire format.
type format interface {
	answer(out stream, id string, req Request, step Step)
	failure(step Step, message string) object
}

type object = map[string]any

// Start runs a server until the test ends.
func Start(t testing.TB, steps ...Step) *Server {
	t.Helper()
	s := &Server{t: t, script: script{steps: steps}, subagents: map[string]*script{}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s.URL = "http://" + listener.Addr().String()
	s.holdPort(listener)
	s.serve(listener)
	t.Cleanup(s.Down)
	return s
}

// Script replaces what is left of the script.
func (s *Server) Script(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script{steps: steps}
}

// Respond has a function answer in place of the script, for conversations whose order is not known beforehand.
func (s *Server) Respond(respond func(Request) Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.respond = respond
}

// SetSpeed sets how long the answers take from now on.
func (s *Server) SetSpeed(speed Speed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.speed = speed
}

// Refuse answers every request that holds the text with HTTP 400, as a provider
// does to a conversation with an image that it cannot read. That takes no step of the script.
func (s *Server) Refuse(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused = text
}

// Requests returns the requests that the script answered, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// ServeHTTP also plays a proxy that forwards nothing, which keeps a CLI from
// reaching any other host.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect || r.URL.IsAbs() {
		http.Error(w, "tests reach no other host", http.StatusForbidden)
		return
	}
	wire := formatOf(r.URL.Path)
	body, err := io.ReadAll(r.Body)
	if wire == nil || r.Method != http.MethodPost || err != nil {
		http.NotFound(w, r)
		return
	}
	req := Request{Path: r.URL.Path, Header: r.Header, Body: body, At: time.Now()}
	step, id, speed := s.next(req)
	if step.Hold {
		<-r.Context().Done()
		return
	}
	for step.Ready != nil && !step.Ready() && r.Context().Err() == nil {
		pause(r.Context(), 20*time.Millisecond)
	}
	pause(r.Context(), speed.Think)
	s.reportQuota(w.Header())
	if step.Status == 0 {
		w.Header().Set("Content-Type", "text/event-stream")
		wire.answer(stream{w, func() { pause(r.Context(), speed.Chunk) }}, id, req, step)
		if step.Dropped {
			panic(http.ErrAbortHandler)
		}
		return
	}
	if step.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(step.RetryAfter.Seconds())))
	}
	if step.RetryAfter > 0 && step.Status == http.StatusTooManyRequests {
		// Claude Code reads the end of a subscription's limit from these.
		w.Header().Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		w.Header().Set("Anthropic-Ratelimit-Unified-Reset", strconv.FormatInt(time.Now().Add(step.RetryAfter).Unix(), 10))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(step.Status)
	message := cmp.Or(step.Text, http.StatusText(step.Status), "Overloaded")
	_, _ = io.WriteString(w, encode(wire.failure(step, message)))
}

func formatOf(path string) format {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropic{}
	case strings.HasSuffix(path, "/responses"):
		return responses{}
	case strings.HasSuffix(path, "/chat/completions"):
		return chat{}
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return gemini{}
	}
	return nil
}

// pause ends early if the CLI goes away.
func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func (s *Server) next(req Request) (step Step, id string, speed Speed) {
	// A request that offers no tool is a CLI's own errand, such as a title.
	errand := len(req.Tools()) == 0
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers++
	id = strconv.Itoa(s.answers)
	if s.outage != nil {
		return *s.outage, id, s.speed
	}
	if errand {
		return Text("Untitled"), id, Speed{}
	}
	s.requests = append(s.requests, req)
	if s.refused != "" && req.Contains(s.refused) {
		return Step{Status: http.StatusBadRequest, Text: "Could not process image"}, id, s.speed
	}
	if s.respond != nil {
		return s.respond(req), id, s.speed
	}
	step = s.scriptFor(req).next()
	step.Calls = slices.Clone(step.Calls)
	for i, call := range step.Calls {
		if call.Subagent != nil {
			step.Calls[i].prompt = fmt.Sprintf("Do errand %s of the test.", callID(id, i))
			s.subagents[step.Calls[i].prompt] = &script{steps: call.Subagent}
		}
	}
	return step, id, s.speed
}

func (s *Server) scriptFor(req Request) *script {
	for prompt, own := range s.subagents {
		if req.wasTold(prompt) {
			return own
		}
	}
	return &s.script
}

// stream writes server-sent events, each after a pause.
type stream struct {
	w     http.ResponseWriter
	pause func()
}

func (s stream) data(value object) { s.write("data: " + encode(value)) }

func (s stream) event(name string, value object) {
	value["type"] = name
	s.write("event: " + name + "\ndata: " + encode(value))
}

func (s stream) write(event string) {
	s.pause()
	_, _ = io.WriteString(s.w, event+"\n\n")
	_ = http.NewResponseController(s.w).Flush()
}

// chunks splits a text in two, as a real model's stream would.
func chunks(text string) []string {
	runes := []rune(text)
	parts := []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func callID(answer string, index int) string { return fmt.Sprintf("call_%s_%d", answer, index) }

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
