package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// Builds run in the data folder, and many build tools break on a path with a space. So on macOS it lies
// where it does on Linux. One that is found in Application Support is moved there, and leaves a link for
// the service, scripts and installed dependencies that name it.
//
// This file asks nothing of macOS, so that its tests run on Linux too.

func inApplicationSupport(userHome string) string {
	return filepath.Join(userHome, "Library", "Application Support", "agentco")
}

// OnMac returns the path of a Mac user's data folder. chosen is the value of Variable.
func OnMac(userHome, chosen string) string {
	former, usual := inApplicationSupport(userHome), filepath.Join(userHome, ".local", "share", "agentco")
	if chosen != "" && chosen != former {
		return chosen
	}
	// No command may look between the move and the link, so they take turns. Without Application Support,
	// there is nothing to move.
	turn := flock.New(filepath.Dir(former), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = turn.Close() }()
	_ = turn.Lock()
	// A service may still name a link that has been deleted. A new folder there would hide the moved one.
	if _, err := os.Stat(former); errors.Is(err, fs.ErrNotExist) {
		return usual
	}
	// A folder that cannot be moved now works where it is, and the next command tries again.
	_ = moveIfIdle(former, usual)
	return former
}

// moveIfIdle moves a data folder that has no app and no run, and leaves a link in its place.
func moveIfIdle(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil || !info.IsDir() {
		return err
	}
	app := flock.New(Dir(from).Path(lockFile))
	defer func() { _ = app.Close() }()
	free, err := app.TryLock()
	if err != nil || !free {
		return err
	}
	// Workers outlive their app, and know the folder by its path. Each has a folder, and a file is the Finder's.
	if runs, _ := os.ReadDir(Dir(from).Path("runs")); slices.ContainsFunc(runs, fs.DirEntry.IsDir) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	// This refuses to replace another data folder, and to copy to another volume.
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if err := os.Symlink(to, from); err != nil {
		return errors.Join(err, os.Rename(to, from))
	}
	return nil
}

// Names returns the folder's path, and the one in Application Support if that leads to it.
func (d Dir) Names(userHome string) []Dir {
	former := inApplicationSupport(userHome)
	if target, _ := filepath.EvalSymlinks(former); target == string(d) {
		return []Dir{d, Dir(former)}
	}
	return []Dir{d}
}
