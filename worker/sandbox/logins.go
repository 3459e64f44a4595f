package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/agentco/agentco/connectors/disk"
)

// A CLI refreshes its token by replacing its login file, and the old token may then be void. So the
// copy in a sandbox and the person's file are kept alike while the command runs, in both directions.
// Only tokens are taken from the copy: the rest of such a file can name servers and programs.

const (
	loginLookEvery = 500 * time.Millisecond
	maxLoginSize   = 1 << 20
)

// login is one file and its copy, which is name in folder.
type login struct {
	original, folder, name string
	// lastOriginal and lastCopy are what each held when they were last alike.
	lastOriginal, lastCopy []byte
}

type logins struct {
	all     []*login
	done    chan struct{}
	stopped chan error
}

// followLogins makes the copies, and keeps them up to date until stop.
func followLogins(all []*login) (*logins, error) {
	l := &logins{all: all, done: make(chan struct{}), stopped: make(chan error, 1)}
	if err := l.sync(); err != nil {
		return nil, err
	}
	go func() {
		var ticks <-chan time.Time
		if len(all) > 0 {
			ticks = time.Tick(loginLookEvery)
		}
		for {
			select {
			case <-ticks:
				// A failure is met again at the end, and reported then.
				_ = l.sync()
			case <-l.done:
				l.stopped <- l.sync()
				return
			}
		}
	}()
	return l, nil
}

func (l *logins) stop() error {
	close(l.done)
	return <-l.stopped
}

func (l *logins) sync() (err error) {
	for _, one := range l.all {
		if failure := one.sync(); failure != nil {
			err = errors.Join(err, fmt.Errorf("cannot keep the login in %s up to date: %w", one.original, failure))
		}
	}
	return err
}

// sync carries a change from one file to the other. If both have changed, the person's counts.
func (l *login) sync() error {
	original, err := os.ReadFile(l.original)
	if err != nil {
		return err
	}
	// The command can put links in its folder, and none leads out of a Root.
	folder, err := os.OpenRoot(l.folder)
	if err != nil {
		return err
	}
	defer folder.Close()
	if !bytes.Equal(original, l.lastOriginal) {
		l.lastOriginal, l.lastCopy = original, original
		return l.writeCopy(folder, original)
	}
	copied := l.readCopy(folder)
	if bytes.Equal(copied, l.lastCopy) {
		return nil
	}
	refreshed, changed := withTokens(original, copied)
	if changed {
		target, err := filepath.EvalSymlinks(l.original)
		if err != nil {
			return err
		}
		if err := disk.WriteFile(target, refreshed); err != nil {
			return err
		}
		l.lastOriginal = refreshed
	}
	l.lastCopy = copied
	return nil
}

func (l *login) writeCopy(folder *os.Root, content []byte) error {
	if err := folder.MkdirAll(filepath.Dir(l.name), 0o700); err != nil {
		return err
	}
	draft := l.name + ".agentco-draft"
	file, err := folder.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close(), folder.Rename(draft, l.name))
}

// readCopy returns nil if the command has removed the copy, or put something else in its place.
func (l *login) readCopy(folder *os.Root) []byte {
	file, err := folder.OpenFile(l.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(file, maxLoginSize))
	return content
}

// withTokens returns a login file with the tokens of its copy, and whether any of them is new.
func withTokens(original, copied []byte) ([]byte, bool) {
	var into, from map[string]json.RawMessage
	if json.Unmarshal(original, &into) != nil || json.Unmarshal(copied, &from) != nil || into == nil {
		return original, false
	}
	changed := false
	for key, value := range from {
		if merged, differs := withTokens(into[key], value); differs {
			into[key], changed = merged, true
		} else if isToken(key, value) && !bytes.Equal(into[key], value) && !bytes.HasPrefix(into[key], []byte("{")) {
			into[key], changed = value, true
		}
	}
	text, err := json.MarshalIndent(into, "", "  ")
	return text, changed && err == nil
}

// isToken reports whether a field holds a token, or the time of one. An empty one would sign the person out.
func isToken(key string, value json.RawMessage) bool {
	if strings.ContainsAny(string(value[:1]), "{[ntf") || string(value) == `""` {
		return false
	}
	key = strings.ToLower(key)
	return key == "access" || strings.HasSuffix(key, "token") || strings.HasSuffix(key, "refresh") || strings.Contains(key, "expir")
}
