package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/restore"
	"github.com/agentco/agentco/db/sqlite"
)

// ownFolder finds the data folder for a command that works on its files, which a run's token gives no right to.
func (s *session) ownFolder() (err error) {
	if os.Getenv("AGENTCO_RUN_ID") != "" {
		return model.Errorf(model.Forbidden, "This command is for the person, and cannot be used inside a run.")
	}
	s.dir, err = home.Default()
	return err
}

func (s *session) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup [FILE]", Short: "Copy the database and verify the copy, while the app runs or not", Args: takes(0, 1),
		Long: "Copy the database as it is at one moment, and verify the copy. It goes to FILE, or among the data folder's\n" +
			"backups. It has every record and transcript, and neither your secrets nor your repositories.",
		Example: "  agentco backup\n  agentco backup ~/Backups/agentco.db\n  agentco backup --list",
	}
	list := cmd.Flags().Bool("list", false, "list the data folder's backups instead")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := s.ownFolder(); err != nil {
			return err
		}
		if *list {
			return s.listBackups()
		}
		path, err := destination(args)
		if err != nil {
			return err
		}
		done := s.out.Progress("Backing up, and verifying the copy")
		backup, err := sqlite.BackUp(s.ctx, string(s.dir), model.BackupManual, path)
		done()
		if err != nil {
			return err
		}
		s.out.Result(backup, fmt.Sprintf("Backed up to %s (%s), and verified.", backup.Path, megabytes(backup.Size)))
		return nil
	}
	return cmd
}

// destination takes a folder for a new file in it.
func destination(args []string) (string, error) {
	if len(args) == 0 {
		return "", nil
	}
	path, err := filepath.Abs(args[0])
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	if isFolder || strings.HasSuffix(filepath.ToSlash(args[0]), "/") {
		path = filepath.Join(path, time.Now().Format("agentco-20060102-150405.db"))
	}
	return path, nil
}

func megabytes(size int64) string { return fmt.Sprintf("%.1f MB", float64(size)/(1<<20)) }

func (s *session) listBackups() error {
	backups, err := sqlite.Backups(string(s.dir))
	if err != nil {
		return err
	}
	text, rows := `There is no backup yet. "agentco backup" makes one.`, [][]string{{"MADE", "KIND", "SIZE", "FILE"}}
	for _, backup := range backups {
		rows = append(rows, []string{withLocalTimes(string(backup.CreatedAt)), string(backup.Kind), megabytes(backup.Size), backup.Path})
		text = terminal.Table(rows)
	}
	s.out.Result(model.List[model.Backup]{Items: backups}, text)
	return nil
}

func (s *session) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Go back to a backup; the database that it replaces is kept", Args: takes(1, 1),
		Long: "Verify a backup, and put it in the database's place. The one that was there is kept among the backups.\n" +
			"An app that is running is closed, and started again in the background. Spend does not go\n" +
			"back, tasks that were finished since do not run again, and what you have revoked since stays revoked.",
		Example: "  agentco backup --list\n  agentco restore ~/Backups/agentco.db",
	}
	paused := cmd.Flags().Bool("paused", false, "pause every company of the backup, so that you can look first")
	yes := cmd.Flags().BoolP("yes", "y", false, "stop the runs that are live")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		path, err := filepath.Abs(args[0])
		if err := errors.Join(err, s.ownFolder()); err != nil {
			return err
		}
		done := s.out.Progress("Verifying the backup")
		restoration, err := restore.Prepare(s.ctx, string(s.dir), path)
		done()
		if err != nil {
			return err
		}
		defer restoration.Discard()
		if *paused {
			if err := restoration.PauseCompanies(s.ctx); err != nil {
				return err
			}
		}
		return s.restore(restoration, path, *yes, *paused)
	}
	return cmd
}

func (s *session) restore(restoration *restore.Restoration, path string, stopRuns, paused bool) error {
	done := s.out.Progress("Restoring")
	defer done()
	server, err := client.Find(s.ctx, s.dir)
	wasRunning := err == nil
	s.api = client.New(server)
	if wasRunning {
		err = s.closeForRestore(stopRuns)
	}
	if err != nil && !errors.Is(err, client.ErrNoApp) {
		return err
	}
	release, err := s.dir.Lock()
	if err != nil {
		return fmt.Errorf("%w. Nothing has been changed: close it, and its window, and try again", err)
	}
	// Only now that the app is closed can nothing more be revoked.
	revoked, err := restoration.KeepRevocations(s.ctx)
	if err != nil {
		return errors.Join(fmt.Errorf("the backup's tokens cannot be brought up to date, so it was not restored: %w", err), release())
	}
	held, err := restoration.KeepProgress(s.ctx)
	if err != nil {
		return errors.Join(fmt.Errorf("the backup's spend cannot be brought up to date, so it was not restored: %w", err), release())
	}
	replaced, err := restoration.Apply()
	if err := errors.Join(err, release()); err != nil {
		return err
	}
	if wasRunning {
		if _, err := startApp(s.ctx, s.dir); err != nil {
			return err
		}
	}
	done()
	text := "Restored " + path + "."
	if replaced != "" {
		text += "\nThe database that it replaced is " + replaced + "."
	}
	if revoked > 0 {
		text += fmt.Sprintf("\nThe backup had %s, now revoked: no database could be read to say which were still valid. "+
			"Issue new ones for your programs and routines.", count(int(revoked), "token"))
	}
	if len(held.Tasks) > 0 {
		text += "\nThese have been finished since, and are in the backlog so that they do not run again: " + strings.Join(held.Tasks, ", ") + "."
	}
	if len(held.Companies) > 0 {
		text += "\nThese companies are paused, since their waiting work may have been done after the backup: " + strings.Join(held.Companies, ", ") +
			". Look at their tasks, and then run \"agentco company resume COMPANY\"."
	}
	if paused {
		text += "\nEvery company is paused. Look at its tasks, and then run \"agentco company resume COMPANY\"."
	}
	s.out.Result(record{"restored": path, "paused": paused, "finishedSince": append([]string{}, held.Tasks...), "pausedCompanies": append([]string{}, held.Companies...), "replaced": replaced, "revokedTokens": revoked, "restarted": wasRunning}, text)
	return nil
}

func (s *session) closeForRestore(stopRuns bool) error {
	// Where they cannot be listed, as in a damaged database, the next app ends those that it does not know.
	live, _ := s.liveRuns()
	if len(live) > 0 && !stopRuns {
		return model.Errorf(model.Busy, "Work on %s is under way. Wait for it, or add --yes to stop every run. Nothing has been changed.", subjectOf(live[0]))
	}
	if len(live) > 0 {
		_, _ = client.Post[struct{}](s.ctx, s.api, "/stop-all", nil)
	}
	return s.closeApp()
}
