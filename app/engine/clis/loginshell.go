package clis

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"
)

const (
	// shellTimeout is how long anyone waits for the shell's start-up files.
	shellTimeout = 30 * time.Second
	// shellLimit is how long the shell may go on after that. A late answer still counts.
	shellLimit = 5 * time.Minute
)

// shellAnswer is what the person's shell knows.
type shellAnswer struct {
	path string
	// aliases has the shell's definition of each CLI's name that it knows. For a
	// name that is not on path, that is an alias or a function.
	aliases map[string]string
	// problem, if set, is a sentence on why path may lack folders.
	problem string
}

// loginShell asks the person's shell in the background, and keeps its last answer.
type loginShell struct {
	// program is empty if there is no shell to ask.
	program  string
	env      []string
	patience time.Duration
	// first is closed when there is an answer, or a stand-in for one.
	first <-chan struct{}

	mu     sync.Mutex
	answer shellAnswer
	// asking is closed when the latest question needs no more waiting for, and abandon ends its shell.
	asking  chan struct{}
	abandon context.CancelFunc
}

func newLoginShell(life context.Context) *loginShell {
	s := &loginShell{env: os.Environ(), patience: shellTimeout}
	if runtime.GOOS != "windows" {
		s.program = os.Getenv("SHELL")
	}
	s.first = s.refresh(life)
	return s
}

// known returns the last answer. It waits only for the first.
func (s *loginShell) known() shellAnswer {
	<-s.first
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.answer
}

// refresh asks the shell again, unless others are waiting for it just now. The
// channel is closed when it has answered, or the patience has run out.
func (s *loginShell) refresh(life context.Context) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asking != nil {
		select {
		case <-s.asking:
			s.abandon()
		default:
			return s.asking
		}
	}
	ctx, cancel := context.WithTimeout(life, shellLimit)
	asking := make(chan struct{})
	s.asking, s.abandon = asking, cancel
	go func() {
		defer cancel()
		s.ask(ctx, sync.OnceFunc(func() { close(asking) }))
	}()
	return asking
}

// ask stores the shell's answer, and calls release when nobody should wait any longer.
func (s *loginShell) ask(ctx context.Context, release func()) {
	defer release()
	if s.program == "" {
		return
	}
	answers := make(chan shellAnswer, 1)
	go func() { answers <- askAsInATerminal(ctx, s.program, s.env) }()
	var answer shellAnswer
	select {
	case answer = <-answers:
		if answer.path == "" {
			s.fallBack(ctx, "ended without telling its PATH")
		}
	case <-time.After(s.patience):
		s.fallBack(ctx, fmt.Sprintf("did not tell its PATH within %s", s.patience))
		release()
		answer = <-answers
	}
	if answer.path == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// fallBack adds to what is known the PATH of a shell that is not interactive, which
// skips most of what hangs or takes over: prompts, plugins, tmux.
func (s *loginShell) fallBack(ctx context.Context, what string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	plain := askShell(ctx, s.program, s.env, "-l")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer.path = joinPaths(plain.path, s.answer.path)
	s.answer.problem = fmt.Sprintf("Your shell, %s, %s, so programs that its start-up files add may be missed.", s.program, what)
}

// ShellProblem says why the login shell's PATH may be incomplete, or is empty.
func (r *Registry) ShellProblem() string { return r.shell.known().problem }
