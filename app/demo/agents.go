package demo

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
)

// Subcommand is the hidden command of our binary that calls Act with its one argument.
const Subcommand = "demo-agent"

// The parts that a scripted agent can play.
const (
	writer  = "Writer"
	editor  = "Editor"
	checker = "Checker"
)

const (
	// beat is the pause that lets a person read along.
	beat = 350 * time.Millisecond
	// stall is how long the writer leaves a page uncommitted, unless it is killed.
	stall = 2 * time.Minute
	// stalling ends the line after which it does so.
	stalling = "not committed yet."
)

func nameOf(part string) string { return part + " (scripted)" }

type actor struct {
	shop
	name string
	out  io.Writer
}

// Act is a scripted agent: it plays a part in the current folder, with a run's prompt on in.
func Act(ctx context.Context, part string, in io.Reader, out io.Writer) error {
	a := actor{shop: ".", name: nameOf(part), out: out}
	prompt, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	switch part {
	case writer:
		_, handoff, _ := strings.Cut(string(prompt), "# Session Handoff")
		return a.writePages(ctx, handoff)
	case editor:
		return a.correctSpelling(ctx)
	case checker:
		return a.check(ctx)
	default:
		return fmt.Errorf("the demo has no part %q", part)
	}
}

func (a actor) say(format string, args ...any) {
	fmt.Fprintf(a.out, format+"\n", args...)
	time.Sleep(beat)
}

// writePages learns what is written already from the handoff alone.
func (a actor) writePages(ctx context.Context, handoff string) error {
	teas, err := a.teas()
	if err != nil {
		return err
	}
	_, changed, _ := strings.Cut(handoff, "## Files changed")
	for i, t := range teas {
		switch {
		case strings.Contains(changed, t.file()):
			dirty, err := a.git(ctx, "status", "--porcelain", "--", t.file())
			if err != nil {
				return err
			}
			if dirty == "" {
				a.say("The handoff lists %s, and it is committed. Skipping it.", t.file())
				continue
			}
			a.say("The handoff lists %s, which was never committed.", t.file())
		default:
			if err := a.write(t.file(), t.page()); err != nil {
				return err
			}
			if handoff == "" && i == len(teas)/2 {
				a.say("Wrote %s, %s", t.file(), stalling)
				time.Sleep(stall)
			}
		}
		if err := a.publish(ctx, "Add the page for "+t.name, t.file()); err != nil {
			return err
		}
	}
	a.say("All %d teas have a page.", len(teas))
	return nil
}

func (a actor) publish(ctx context.Context, message, file string) error {
	hash, err := a.commit(ctx, a.name, message, file)
	if err != nil {
		return err
	}
	a.say("Committed %s as %s.", file, hash)
	return nil
}

func (a actor) correctSpelling(ctx context.Context) error {
	text, err := a.read(frontPage)
	if err != nil {
		return err
	}
	a.say("Looking for %q in %s.", misspelt, frontPage)
	if !strings.Contains(text, misspelt) {
		return nil
	}
	if err := a.write(frontPage, strings.ReplaceAll(text, misspelt, wellSpelt)); err != nil {
		return err
	}
	return a.publish(ctx, "Correct the greeting", frontPage)
}

func (a actor) check(ctx context.Context) error {
	faults, err := a.faults(ctx)
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		return fmt.Errorf("the check fails: %s", strings.Join(faults, "; "))
	}
	a.say("The check passes: every page agrees with %s, and everything is committed.", menuFile)
	return nil
}
