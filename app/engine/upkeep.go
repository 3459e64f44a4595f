package engine

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	// The first look waits, so that it slows no start.
	firstUpkeep = time.Minute
	upkeepEvery = 15 * time.Minute
	day         = 24 * time.Hour
)

func (e *Engine) upkeepLoop(ctx context.Context) {
	faults := retryLog{log: e.Log, what: "the daily backup and clean-up"}
	for pause := firstUpkeep; ; pause = upkeepEvery {
		select {
		case <-time.After(pause):
			faults.note(ctx, e.Upkeep(ctx, time.Now()))
		case <-ctx.Done():
			return
		}
	}
}

// Upkeep makes the daily backup if it is due, and then removes what is past its retention.
func (e *Engine) Upkeep(ctx context.Context, now time.Time) error {
	settings := e.Settings.Get()
	err := e.backUpDaily(ctx, now, settings.BackupsKept)
	if settings.RetentionDays == 0 {
		return err
	}
	count, failure := e.Store.Prune(ctx, now.AddDate(0, 0, -settings.RetentionDays))
	if count > 0 {
		e.Log.Info("removed old transcripts and checkpoints", "runs", count)
	}
	return errors.Join(err, failure)
}

// backUpDaily skips a day on which nothing happened, which would only push an older backup out.
func (e *Engine) backUpDaily(ctx context.Context, now time.Time, keep int) error {
	dir := string(e.Home)
	backups, err := sqlite.Backups(dir)
	if err != nil || keep == 0 {
		return err
	}
	var last model.Time
	if i := slices.IndexFunc(backups, func(b model.Backup) bool { return b.Kind == model.BackupDaily && !b.CreatedAt.Time().After(now) }); i >= 0 {
		last = backups[i].CreatedAt
	}
	if now.Sub(last.Time()) < day {
		return nil
	}
	if changed, err := e.Store.ChangedSince(ctx, last); !changed {
		return err
	}
	defer debug.FreeOSMemory()
	backup, err := e.Store.BackUp(ctx, model.BackupDaily)
	if err != nil {
		return err
	}
	e.Log.Info("made the daily backup", "path", backup.Path)
	return sqlite.RotateBackups(dir, model.BackupDaily, keep)
}
