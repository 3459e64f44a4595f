package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// folderProblem is something wrong in the data folder that can be put right without loss.
type folderProblem struct {
	found, done string
	repair      func() error
}

// onDispatcher has the dispatcher call do between two of its steps, when no run is being started.
func (e *Engine) onDispatcher(ctx context.Context, do func(*dispatcher) error) error {
	result := make(chan error, 1)
	select {
	case e.dispatcherCalls <- func(d *dispatcher) { result <- do(d) }:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	}
}

// folderProblems lists what is wrong in the data folder, outside the database.
func (e *Engine) folderProblems(ctx context.Context) ([]folderProblem, error) {
	var strays []*worker.Handle
	err := e.onDispatcher(ctx, func(d *dispatcher) (err error) {
		strays, err = d.strays(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	folderProblems := e.openFiles()
	if len(strays) > 0 {
		folderProblems = append(folderProblems, folderProblem{
			fmt.Sprintf("Folders of runs that have ended are left in %s: %d.", e.Home.Path("runs"), len(strays)),
			fmt.Sprintf("Removed the folders of runs that had ended, with any processes that they left: %d.", len(strays)),
			func() error { return e.onDispatcher(ctx, func(d *dispatcher) error { return d.clearStrays(ctx) }) },
		})
	}
	runIDs, err := e.Store.RunsWithHandoff(ctx)
	missing := slices.DeleteFunc(runIDs, func(id string) bool { _, err := os.Stat(e.Store.HandoffPath(id)); return err == nil })
	if len(missing) > 0 {
		folderProblems = append(folderProblems, folderProblem{
			fmt.Sprintf("Handoff files are missing from %s: %d.", e.Store.HandoffDir(), len(missing)),
			fmt.Sprintf("Wrote the missing handoff files from the database: %d.", len(missing)),
			func() error { return e.repairHandoffs(ctx) },
		})
	}
	return folderProblems, err
}

// openFiles finds what has a token or a secret in it, and is open to other users.
func (e *Engine) openFiles() (folderProblems []folderProblem) {
	if runtime.GOOS == "windows" {
		return nil // Windows has no such modes.
	}
	const others fs.FileMode = 0o077
	for _, name := range []string{"", "server.json", "secrets.json", "keychain.json"} {
		path := e.Home.Path(name)
		info, err := os.Stat(path)
		if err != nil || info.Mode()&others == 0 {
			continue
		}
		private := info.Mode().Perm() &^ others
		folderProblems = append(folderProblems, folderProblem{
			fmt.Sprintf("%s has mode %04o, which lets other users at it.", path, info.Mode().Perm()),
			fmt.Sprintf("Set the mode of %s to %04o.", path, private),
			func() error { return os.Chmod(path, private) },
		})
	}
	return folderProblems
}

// Fix repairs what Doctor finds and can be repaired without losing work. Its
// report says what it did, and how things stand afterwards.
func (e *Engine) Fix(ctx context.Context, callerKeys []string) (Report, error) {
	done, err := e.closeDeadRuns(ctx)
	if err != nil {
		return Report{}, err
	}
	folderProblems, err := e.folderProblems(ctx)
	if err != nil {
		return Report{}, err
	}
	var failures []string
	for _, folderProblem := range folderProblems {
		if err := folderProblem.repair(); err != nil {
			failures = append(failures, fmt.Sprintf("%s That could not be repaired: %v.", folderProblem.found, err))
		} else {
			done = append(done, folderProblem.done)
		}
	}
	mended, err := e.repairRecords(ctx)
	done = append(done, mended...)
	if err != nil {
		failures = append(failures, "The records could not be repaired: "+err.Error())
	}
	for _, repair := range done {
		e.Log.Info("repaired", "what", repair)
	}
	report, err := e.Doctor(ctx, callerKeys)
	for _, failure := range failures {
		report.add("repair", Fail, "%s", failure)
	}
	report.Repairs = done
	return report, err
}

// repairRecords frees no lock while a process of an ended run may still be writing.
func (e *Engine) repairRecords(ctx context.Context) ([]string, error) {
	if err := e.onDispatcher(ctx, func(d *dispatcher) error { return d.clearStrays(ctx) }); err != nil {
		return nil, err
	}
	return e.Health.Repair(ctx)
}

// closeDeadRuns puts a supervisor on each live run that has none, and waits for those whose worker is gone.
func (e *Engine) closeDeadRuns(ctx context.Context) (done []string, err error) {
	var dead []*supervisor
	var runs []model.LiveRun
	err = e.onDispatcher(ctx, func(d *dispatcher) error {
		known := maps.Clone(d.supervisors)
		live, err := d.reconcile(ctx)
		for _, run := range live {
			if s := d.supervisors[run.ID]; known[run.ID] == nil && !s.adopted {
				dead, runs = append(dead, s), append(runs, run)
			}
		}
		return err
	})
	patience, cancel := context.WithTimeout(ctx, 2*worker.EndTimeout)
	defer cancel()
	for i, s := range dead {
		select {
		case <-s.attemptClosed.fired:
			done = append(done, fmt.Sprintf("Closed run %s, which had no worker.", runs[i].ID))
		case <-patience.Done():
		}
	}
	return done, err
}

// FixClosed repairs what keeps an app from starting on a data folder, as far as that can be done.
func FixClosed(ctx context.Context, dir home.Dir) (done []string, err error) {
	release, err := dir.Lock()
	if err != nil {
		return nil, err
	}
	done, err = doctor.RebuildIndexes(ctx, string(dir))
	return done, errors.Join(err, release())
}
