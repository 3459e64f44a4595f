package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
)

// handoffWriter returns what builds the handoff of a run and writes its file.
// If one is expected, git is asked now and not inside the transaction.
func (e *Engine) handoffWriter(ctx context.Context, run model.Run, expected bool) db.Handoff {
	changes := sync.OnceValue(func() sessions.Changes { return e.Folders.ForHandoff(context.WithoutCancel(ctx), run) })
	if expected {
		changes()
	}
	return func(past model.HandoffFacts) (string, error) {
		markdown := sessions.Handoff(past, changes())
		// The lock must not wait for a file that the sweep can write from the database.
		if err := e.writeHandoff(run.ID, markdown); err != nil {
			e.Log.Error("cannot write a handoff's file", "run", run.ID, "error", err)
		}
		return markdown, nil
	}
}

func (e *Engine) writeHandoff(runID, markdown string) error {
	if err := os.MkdirAll(e.Store.HandoffDir(), 0o700); err != nil {
		return err
	}
	return disk.WriteFile(e.Store.HandoffPath(runID), []byte(markdown))
}

// handoffFor returns the handoff that a run begins from: that of a run which
// was cut short, and for a fresh session that of any run before it.
func (e *Engine) handoffFor(ctx context.Context, a model.Assignment) (string, error) {
	switch previous := a.Previous; {
	case previous == nil:
		return "", nil
	case previous.HandoffPath != nil:
		return e.Store.HandoffOf(ctx, previous.ID)
	case a.Session.CLISessionID == "":
		return e.Store.SaveHandoff(ctx, previous.ID, e.handoffWriter(ctx, *previous, true))
	default:
		return "", nil
	}
}

// repairHandoffs makes the files agree with the database, which is the truth.
func (e *Engine) repairHandoffs(ctx context.Context) error {
	entries, _ := os.ReadDir(e.Store.HandoffDir())
	surplus := map[string]os.DirEntry{}
	for _, entry := range entries {
		// A handoff, or what is left of writing one. Any other file is not ours.
		if runID, _, ok := strings.Cut(entry.Name(), ".md"); ok && uuid.Validate(runID) == nil {
			surplus[filepath.Join(e.Store.HandoffDir(), entry.Name())] = entry
		}
	}
	runIDs, err := e.Store.RunsWithHandoff(ctx)
	if err != nil {
		return err
	}
	for _, id := range runIDs {
		if path := e.Store.HandoffPath(id); surplus[path] != nil {
			delete(surplus, path)
			continue
		}
		markdown, unreadable := e.Store.HandoffOf(ctx, id)
		if unreadable != nil {
			continue
		}
		err = errors.Join(err, e.writeHandoff(id, markdown))
	}
	for path, entry := range surplus {
		info, gone := entry.Info()
		// A file is written before its run's commit, so a recent one may not be surplus.
		if gone != nil || time.Since(info.ModTime()) <= sweepEvery {
			continue
		}
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
