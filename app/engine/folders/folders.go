// Package folders is what the engine does in git: it readies the folder of a
// run and records what the run left, and it diffs, merges, rewinds and cleans up.
//
// It reads the records, calls package workspace, and stores what came of that. run_start.go
// and run_end.go frame a run. jobs.go has the stages of an operation that need no run, and
// upstream.go and push.go what a pull request adds to both.
package folders

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/reserve"
	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
)

// Manager joins the records to the repositories.
type Manager struct {
	Store    *db.Store
	Library  *library.Store
	CLIs     *clis.Registry
	Forge    *forge.Client
	Reserver *reserve.Reserver
	Home     home.Dir
	Log      *slog.Logger
	// MaxWarmBytes returns how much disk the parked folders may take.
	MaxWarmBytes func() int64
	// permits is a set of permit.
	permits sync.Map
	// crowded is the set of stores that the next CleanUp compacts.
	crowded sync.Map
	// readingWork has a task's id while its changes are read for a patch.
	readingWork singleflight.Group
}

// These bound git, since a lock is held while it runs.
const (
	localTimeout   = 5 * time.Minute
	networkTimeout = 30 * time.Minute
)

// git returns git for a workspace's store, and for the holder of a lease. It carries a
// marker as the processes of a run do, so the next app can find what a crash left running.
func (fm *Manager) git(marker, store string) workspace.Git {
	return workspace.Git{Data: string(fm.Home), Store: store, Env: append(fm.CLIs.PersonsEnvironment(), proctree.MarkerVariable+"="+marker)}
}

// reader returns git for questions, which hold no lease.
func (fm *Manager) reader(store string) workspace.Git { return fm.git("reader", store) }

// markerOf is the marker of an operation or a reservation. A copy of the data folder has the same ids, and must not take the original's git for its own.
func (fm *Manager) markerOf(holder string) string { return holder + " in " + string(fm.Home) }

// AwaitLeftoverGit returns when nothing that a holder started before a crash is left.
// It is given time to finish first, since half a checkout is worse than a whole.
func (fm *Manager) AwaitLeftoverGit(ctx context.Context, holder string) error {
	const patience = 10 * time.Second
	tree := proctree.New(fm.markerOf(holder))
	members, err := tree.Members()
	if err != nil || len(members) == 0 {
		return err
	}
	finishing, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, id := range members {
		proctree.Wait(finishing, id)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return tree.End(ctx, time.Second)
}

func spansOf(runs []model.Run) (spans []workspace.Span) {
	for _, run := range runs {
		spans = append(spans, workspace.Span{From: run.BaseCommit, To: run.EndCommit})
	}
	return spans
}

// refusal makes what git said an answer for people.
func refusal(what string, err error) error {
	if err == nil || model.CodeOf(err) != model.Internal {
		return err
	}
	return model.Errorf(model.Conflict, "%s", Sentence(what, err))
}

// Sentence joins what could not be done to its cause.
func Sentence(what string, cause error) string {
	text := fmt.Sprintf("%s: %v", what, cause)
	if text[len(text)-1] != '.' {
		text += "."
	}
	return text
}
