// Package service has the system start a data folder's app at login. A user
// has one service. It never waits for an app that holds the folder: that would
// undo a shutdown, and get in the way of a restore.
package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/adrg/xdg"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
)

// manager is the part of a system that starts programs at login.
type manager interface {
	// location says where the definition is kept.
	location() string
	// definition is empty if there is no service.
	definition() string
	// mention is the text by which a definition names a data folder.
	mention(dir home.Dir) string
	// check fails if the manager cannot be used.
	check(ctx context.Context) error
	install(ctx context.Context, executable string, dir home.Dir) error
	remove(ctx context.Context) error
	// start replaces a process that is still closing.
	start(ctx context.Context) error
	stop(ctx context.Context) error
	// pid is 0 if the service does not run.
	pid(ctx context.Context) int
}

// Service is the user's service, as seen from one data folder.
type Service struct {
	dir     home.Dir
	manager manager
}

// For returns the service, whether it is installed or not.
func For(dir home.Dir) Service { return Service{dir, system(dir)} }

// Location says where the system keeps the service's definition.
func (s Service) Location() string { return s.manager.location() }

// Installed reports whether the user has a service, for any data folder.
func (s Service) Installed() bool { return s.manager.definition() != "" }

// ServesFolder reports whether the service is installed for this data folder.
func (s Service) ServesFolder() bool {
	definition := s.manager.definition()
	return slices.ContainsFunc(s.dir.Names(xdg.Home), func(name home.Dir) bool { return strings.Contains(definition, s.manager.mention(name)) })
}

// Check says why no service can run here, or returns nil.
func (s Service) Check(ctx context.Context) error { return s.manager.check(ctx) }

// PID returns the service's process, or 0.
func (s Service) PID(ctx context.Context) int { return s.manager.pid(ctx) }

// Install has executable started at each login, and can be repeated. It starts nothing now.
func (s Service) Install(ctx context.Context, executable string) error {
	for _, path := range []string{executable, string(s.dir)} {
		if !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl) {
			return model.Errorf(model.Invalid, "A service cannot name %q, which has a control character or is not UTF-8. Rename it, and try again.", path)
		}
	}
	if err := s.Check(ctx); err != nil {
		return err
	}
	existed := s.Installed()
	if existed && !s.ServesFolder() {
		return model.Errorf(model.Conflict, `The service is installed for another data folder than %s: see %s. Run "agentco service uninstall" first.`, s.dir, s.Location())
	}
	err := s.manager.install(ctx, executable, s.dir)
	if err != nil && !existed {
		_ = s.manager.remove(ctx)
	}
	return err
}

// Uninstall stops the service and removes it. Workers go on.
func (s Service) Uninstall(ctx context.Context) error {
	// In the other order, an open window would start it again.
	if err := s.manager.remove(ctx); err != nil {
		return err
	}
	return s.Stop(ctx)
}

// Stop closes the service's app, if it runs. Workers go on.
func (s Service) Stop(ctx context.Context) error {
	if s.PID(ctx) == 0 {
		return nil
	}
	return s.manager.stop(ctx)
}

// patience is how long a manager may take over one request.
const patience = 30 * time.Second

// Start returns when an app holds the data folder, or the service has exited.
func (s Service) Start(ctx context.Context) error {
	if err := s.manager.start(ctx); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); !s.dir.Held() && s.PID(ctx) != 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	return ctx.Err()
}

// control runs a manager's own command, and returns what it printed.
func control(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var complaint strings.Builder
	cmd := spawn.Command(ctx, program, args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", model.Errorf(model.Unavailable, `"%s %s" failed: %s`, program, strings.Join(args, " "), cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(bytes.TrimSpace(out)), nil
}

// file is a definition that is kept in a file.
type file string

func (f file) location() string { return string(f) }

func (f file) definition() string {
	text, _ := os.ReadFile(string(f))
	return string(text)
}

func (f file) write(text string) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o755); err != nil {
		return err
	}
	return disk.WriteFile(string(f), []byte(text))
}

func (f file) delete() error {
	if err := os.Remove(string(f)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
