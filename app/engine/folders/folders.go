// Package folders is what the engine does in git: it readies the folder of a
// run and records what the run left, and it diffs, merges, rewinds and tidies.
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
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/proctree"
)

// Keeper joins the records to the repositories.
type Keeper struct {
	Store   *db.Store
	Library *library.Store
	CLIs    *clis.Registry
	Desk    *reserve.Desk
	Home    home.Dir
	Log     *slog.Logger
	// permits is a set of permit.
	permits sync.Map
	// crowded is the set of stores that the next Tidy compacts.
	crowded sync.Map
	// readingWork has a task's id while its changes are read for a patch.
	readingWork singleflight.Group
}

// These bound git, since a lock is held while it runs.
const (
	localPatience   = 5 * time.Minute
	networkPatience = 30 * time.Minute
)

// git returns git for a workspace's store, and for the holder of a lease. It carries a
// marker as the processes of a run do, so the next app can find what a crash left running.
func (k *Keeper) git(marker, store string) workspace.Git {
	return workspace.Git{Data: string(k.Home), Store: store, Env: append(k.CLIs.Environment(), proctree.MarkerVariable+"="+marker)}
}

// reader returns git for questions, which hold no lease.
func (k *Keeper) reader(store string) workspace.Git { return k.git("reader", store) }

// markerOf is the marker of an operation or a reservation. A copy of the data folder has the same ids, and must not take the original's git for its own.
func (k *Keeper) markerOf(holder string) string { return holder + " in " + string(k.Home) }

// Outwait returns when nothing that a holder started before a crash is left.
// It is given time to finish first, since half a checkout is worse than a whole.
func (k *Keeper) Outwait(ctx context.Context, holder string) error {
	const patience = 10 * time.Second
	tree := proctree.New(k.markerOf(holder))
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
