package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/takeover"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/sandbox"
)

// stayHeld is the answer that hands nothing back.
const stayHeld = "hold"

var afterTakeover = []string{string(model.HandBackToAgent), string(model.HandBackToReview), stayHeld}

func (s *session) takeoverCommand(n noun) *cobra.Command {
	cmd := n.verb("takeover", "TASK", "Stop a task's run, and carry on its conversation yourself in this terminal")
	cmd.Long = cmd.Short + `.

The agent's CLI opens in the task's folder, and in its sandbox if it has one. Without a conversation
you get a shell there. When you leave, what you have changed is a part of the task.`
	cmd.Example = "  agentco task takeover ACME-1\n  agentco task takeover ACME-1 --shell --then review"
	then := cmd.Flags().String("then", "", "what follows when you leave, instead of a question: `agent`, review or hold")
	onlyShell := cmd.Flags().Bool("shell", false, "open a shell, and not the conversation")
	return s.about(n, cmd, func(id string) error {
		if *then != "" && !slices.Contains(afterTakeover, *then) {
			return usagef("--then is %q, and must be agent, review or hold.", *then)
		}
		if s.dir == "" {
			return model.Errorf(model.Conflict, "This needs the data folder, and the environment names an app by its address. Unset AGENTCO_URL and AGENTCO_TOKEN.")
		}
		return s.takeOver(id, *onlyShell, *then)
	})
}

func (s *session) takeOver(id string, onlyShell bool, then string) error {
	task, err := s.hold(id, "Taking it over")
	if err != nil {
		return err
	}
	notesPath := "/runs/" + *task.LastRunID + "/history"
	oldNotes, err := client.List[model.Event](s.ctx, s.api, notesPath)
	if err != nil {
		return err
	}
	err = s.workInTerminal(task, onlyShell)
	status, failed := errors.AsType[exitStatus](err)
	if err != nil && !failed {
		s.out.Remark("%s stays held. %s", task.Key, model.HeldInWords(task.Key))
		return err
	}
	// The app may have been closed or restarted meanwhile.
	if err := s.connect(); err != nil {
		return err
	}
	if _, err := s.hold(id, "Saving your work"); err != nil {
		return err
	}
	notes, err := client.List[model.Event](s.ctx, s.api, notesPath)
	if err != nil {
		return err
	}
	for _, note := range notes[min(len(oldNotes), len(notes)):] {
		if note.Type == string(connectors.EventNotice) {
			s.out.Remark("%s", note.Text)
		}
	}
	if failed {
		s.out.Remark("It ended with exit status %d.", int(status))
	}
	if then == "" {
		then = s.out.Choose("Your work is a part of "+task.Key+". Should its agent go on, should it go to review, or do you keep holding it?", afterTakeover, stayHeld)
	}
	return s.handBack(id, then)
}

// hold takes a task over, or saves the work on one that is held.
func (s *session) hold(id, doing string) (model.Task, error) {
	defer s.out.Progress(doing)()
	return client.Post[model.Task](s.ctx, s.api, "/tasks/"+id+"/takeover", nil)
}

// workInTerminal runs the CLI or the shell until the person leaves it, and returns its exit status as an error.
func (s *session) workInTerminal(task model.Task, onlyShell bool) error {
	ctx, stop := signal.NotifyContext(s.ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	terminal := takeover.TerminalOf(s.dir, task.ID)
	ticket, leave, err := terminal.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { leave(ctx.Err() == nil) }()
	job, err := client.Post[takeover.Job](ctx, s.api, "/tasks/"+task.ID+"/terminal", engine.TerminalRequest{Ticket: ticket, Shell: ownShell(), OnlyShell: onlyShell})
	if err != nil {
		return err
	}
	// The rest of its environment is the app's, which knows nothing of this terminal.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); slices.Contains(terminalVariables, name) {
			job.Command.Env = append(job.Command.Env, entry)
		}
	}
	if job.Note != "" {
		s.out.Remark("%s", job.Note)
	}
	what := "a shell"
	if job.CLI != "" {
		what = "its conversation in " + job.CLI
	}
	if job.Sandbox != nil {
		s.out.Remark("You have taken %s over. This is %s, in the sandbox of %s.", task.Key, what, job.Dir)
		err = s.runJobInSandbox(ctx, terminal, job)
	} else {
		s.out.Remark("You have taken %s over. This is %s, in %s.", task.Key, what, job.Dir)
		err = runInForeground(ctx, job.Command, job.Dir)
	}
	if ctx.Err() != nil {
		return model.Errorf(model.Conflict, "The terminal was closed. What you have changed is kept.")
	}
	return err
}

var terminalVariables = []string{"TERM", "COLORTERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"}

func ownShell() string {
	if runtime.GOOS == "windows" {
		return "powershell"
	}
	return cmp.Or(os.Getenv("SHELL"), "/bin/sh")
}

func (s *session) runJobInSandbox(ctx context.Context, terminal takeover.Terminal, job takeover.Job) error {
	// A refusal is told afterwards, since it would be drawn over by the CLI, or spoil its screen.
	var refusals sync.Map
	defer refusals.Range(func(text, _ any) bool {
		s.out.Remark("%s", text)
		return true
	})
	return runAttached(ctx, *job.Sandbox, sandbox.Options{
		Command: job.Command, Dir: job.Dir, Folder: terminal.SandboxDir(), Executable: job.Executable,
		MoreHosts: func() []string { return job.Hosts },
		Refused:   func(refusal sandbox.RefusalError) { refusals.Store(refusal.Error(), true) },
	})
}

func (s *session) handBackCommand(n noun) *cobra.Command {
	cmd := n.verb("hand-back", "TASK", "End your takeover of a task")
	cmd.Example = "  agentco task hand-back ACME-1 --to agent\n  agentco task hand-back ACME-1 --to review"
	to := cmd.Flags().String("to", "", "`agent` lets its agent go on, and review submits the work")
	return s.about(n, cmd, func(id string) error {
		if !slices.Contains(model.HandBackToAgent.Values(), *to) {
			return usagef("Say how it goes on: --to agent or --to review.")
		}
		return s.handBack(id, *to)
	})
}

// handBack does one of afterTakeover, and says how the task then stands.
func (s *session) handBack(id, to string) error {
	if to != stayHeld {
		if _, err := client.Post[record](s.ctx, s.api, "/tasks/"+id+"/hand-back", api.HandBack{To: model.HandBackTo(to)}); err != nil {
			return err
		}
	}
	task, err := client.Get[record](s.ctx, s.api, "/tasks/"+id)
	if err != nil {
		return err
	}
	text := "Handed " + task.text("key") + " back. " + standing(task)
	if to == stayHeld {
		text = task.text("key") + " stays held. " + task.text("blockedReason")
	}
	s.out.Result(task, text)
	return nil
}
