package folders

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

// recipeFor says how the folder of a run is set up. target is the ref on which its task lands.
func recipeFor(a model.Assignment, target string) workspace.Recipe {
	w := model.OrZero(a.Workspace)
	recipe := workspace.Recipe{Command: w.SetupCommand, Inputs: w.SetupInputs, Copy: w.CopyFiles, Sandboxed: a.InSandbox, Target: target}
	// Such a command may give each task a database of its own, for one.
	if strings.Contains(w.SetupCommand, "AGENTCO_") {
		recipe.Task = a.Task.ID
	}
	return recipe
}

func (fm *Manager) throwawayRoot(name string) string {
	return filepath.Join(fm.Store.ThrowawayDir(), name)
}

// tendWarmFolders parks the throwaways that are done with, and removes what is past the bounds.
func (fm *Manager) tendWarmFolders(ctx context.Context) error {
	idle, err := fm.Store.ThrowawaysToPark(ctx)
	for _, throwaway := range idle {
		err = errors.Join(err, fm.park(ctx, throwaway))
	}
	return errors.Join(err, fm.Store.TrimWarmFolders(ctx, fm.MaxWarmBytes()), fm.discardUnwanted(ctx))
}

func (fm *Manager) park(ctx context.Context, throwaway model.Throwaway) error {
	git, root := fm.reader(throwaway.WorkspaceID), fm.throwawayRoot(throwaway.Name)
	err := git.ParkThrowaway(ctx, throwaway.Origin, root, func() (bool, error) {
		use, err := fm.Store.FolderUse(ctx, throwaway.Name)
		return use.InUse, err
	})
	if err != nil {
		return err
	}
	bytes, _ := git.Parked(root)
	return fm.Store.NoteParked(ctx, throwaway, bytes)
}

// discardUnwanted removes the parked folders and the throwaways of which the database does not know.
func (fm *Manager) discardUnwanted(ctx context.Context) (err error) {
	git := fm.reader("")
	wanted := func(name string) (bool, error) {
		use, err := fm.Store.FolderUse(ctx, name)
		return use.Wanted, err
	}
	parked, _ := os.ReadDir(git.WarmDir())
	for _, entry := range parked {
		err = errors.Join(err, git.DropParked(ctx, entry.Name(), func() (bool, error) { return wanted(entry.Name()) }))
	}
	throwaways, _ := os.ReadDir(fm.Store.ThrowawayDir())
	for _, entry := range throwaways {
		keep, failure := wanted(entry.Name())
		if failure == nil && !keep {
			failure = git.Discard(fm.throwawayRoot(entry.Name()))
		}
		err = errors.Join(err, failure)
	}
	return err
}
