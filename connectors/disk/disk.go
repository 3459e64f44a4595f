// Package disk has the file operations that differ on Windows. A file that any program has open
// cannot be renamed, replaced or removed there, and virus scanners open every new file for a moment.
// These operations wait for such a program. Elsewhere they try once.
package disk

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// Windows' error codes. The same numbers mean other things elsewhere.
const (
	errAccessDenied      syscall.Errno = 5
	errSharingViolation  syscall.Errno = 32
	errHandleDiskFull    syscall.Errno = 39
	errDiskFull          syscall.Errno = 112
	errFolderNotEmpty    syscall.Errno = 145
	errDiskQuotaExceeded syscall.Errno = 1295
)

// patience is how long an operation waits for another program to close a file.
const patience = 2 * time.Second

// IsFull reports whether a write failed because the disk, or the user's share of it, has no room.
func IsFull(err error) bool { return isFull(runtime.GOOS, err) }

func isFull(goos string, err error) bool {
	if goos == "windows" {
		return hasCode(err, errDiskFull, errHandleDiskFull, errDiskQuotaExceeded)
	}
	return hasCode(err, syscall.ENOSPC, syscall.EDQUOT)
}

// isOpenElsewhere reports whether an error may pass once another program has closed a file.
// A folder is not empty while a removed file in it is still open.
func isOpenElsewhere(goos string, err error) bool {
	return goos == "windows" && hasCode(err, errAccessDenied, errSharingViolation, errFolderNotEmpty)
}

func hasCode(err error, codes ...syscall.Errno) bool {
	return slices.ContainsFunc(codes, func(code syscall.Errno) bool { return errors.Is(err, code) })
}

func retry(goos string, operation func() error) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := operation()
		if !isOpenElsewhere(goos, err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

// Retry runs a file operation, and repeats it for a while if another program's open file is in its way.
func Retry(operation func() error) error { return retry(runtime.GOOS, operation) }

// Rename is os.Rename with Retry.
func Rename(from, to string) error { return Retry(func() error { return os.Rename(from, to) }) }

// RemoveAll is os.RemoveAll with Retry.
func RemoveAll(path string) error { return Retry(func() error { return os.RemoveAll(path) }) }

// ReadFile is os.ReadFile with Retry, for a file that may be being replaced.
func ReadFile(path string) (content []byte, err error) {
	err = Retry(func() error {
		content, err = os.ReadFile(path)
		return err
	})
	return content, err
}

// WriteFile replaces a file in one step, so that a crash leaves the old content or the new.
// The file keeps its permissions, and a new one is private.
func WriteFile(path string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil && old.Mode().Perm() != 0o600 {
		if err := os.Chmod(draft.Name(), old.Mode()); err != nil {
			return err
		}
	}
	return Rename(draft.Name(), path)
}
