// Package settings holds the app's settings: a default, under what is stored,
// under the environment.
package settings

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// Values are the settings in force.
type Values struct {
	MaxRuns                          int
	LeaseTTL, StopGrace, OrphanGrace time.Duration
	// ApprovalWait is how long a run holds its folder for a call that waits for the person.
	ApprovalWait time.Duration
	// OutagePause is the first pause before a provider that is unavailable is tried again. The later ones are multiples of it.
	OutagePause time.Duration
	// BackupsKept is how many daily backups there are, and RetentionDays how long transcripts last. Zero turns either off.
	BackupsKept, RetentionDays int
	// WarmFoldersMB bounds the disk of the folders that wait for later tasks.
	WarmFoldersMB int
	// KeepAwake keeps the computer from sleeping while there is work.
	KeepAwake bool
	// PreviewIdle is how long a preview goes on without a request.
	PreviewIdle time.Duration
	// Editor is the command that opens a task's folder, or "" to look for one.
	Editor string
	// PublicURL is the HTTPS origin of the person's own proxy or tunnel, or "".
	PublicURL string
	// Overridden maps each setting that the environment fixes to its variable.
	Overridden map[string]string
}

var definitions = []struct {
	name, variable, fallback string
	set                      func(*Values, string) error
}{
	{"maxRuns", "AGENTCO_MAX_RUNS", "8", func(v *Values, text string) error { return count(&v.MaxRuns, text, 1000) }},
	{"leaseTtl", "AGENTCO_LEASE_TTL", "30s", func(v *Values, text string) error { return duration(&v.LeaseTTL, text, 100*time.Millisecond) }},
	{"stopGrace", "AGENTCO_STOP_GRACE", "5s", func(v *Values, text string) error { return duration(&v.StopGrace, text, 0) }},
	{"orphanGrace", "AGENTCO_ORPHAN_GRACE", "15m", func(v *Values, text string) error { return duration(&v.OrphanGrace, text, 100*time.Millisecond) }},
	{"approvalWait", "AGENTCO_APPROVAL_WAIT", "30m", func(v *Values, text string) error { return duration(&v.ApprovalWait, text, 100*time.Millisecond) }},
	{"outagePause", "AGENTCO_OUTAGE_PAUSE", model.DefaultOutagePause.String(), func(v *Values, text string) error { return duration(&v.OutagePause, text, time.Millisecond) }},
	{"backupsKept", "AGENTCO_BACKUPS_KEPT", "7", func(v *Values, text string) error { return count(&v.BackupsKept, text, 1000) }},
	{"retentionDays", "AGENTCO_RETENTION_DAYS", "0", func(v *Values, text string) error { return count(&v.RetentionDays, text, 36500) }},
	{"warmFoldersMb", "AGENTCO_WARM_FOLDERS_MB", "10000", func(v *Values, text string) error { return count(&v.WarmFoldersMB, text, 10_000_000) }},
	{"keepAwake", "AGENTCO_KEEP_AWAKE", "true", func(v *Values, text string) error { return boolean(&v.KeepAwake, text) }},
	{"previewIdle", "AGENTCO_PREVIEW_IDLE", "30m", func(v *Values, text string) error { return duration(&v.PreviewIdle, text, 100*time.Millisecond) }},
	{"editor", "AGENTCO_EDITOR", "", func(v *Values, text string) error { return line(&v.Editor, text) }},
	{"publicUrl", "AGENTCO_PUBLIC_URL", "", func(v *Values, text string) error { return httpsOrigin(&v.PublicURL, text) }},
}

func count(into *int, text string, most int) (err error) {
	*into, err = strconv.Atoi(text)
	if err != nil || *into < 0 || *into > most {
		return fmt.Errorf("a whole number from 0 to %d", most)
	}
	return nil
}

func boolean(into *bool, text string) (err error) {
	*into, err = strconv.ParseBool(text)
	if err != nil {
		return errors.New("true or false")
	}
	return nil
}

func line(into *string, text string) error {
	const longest = 1000
	*into = strings.TrimSpace(text)
	if len(*into) > longest || strings.ContainsFunc(*into, unicode.IsControl) {
		return fmt.Errorf("one line of at most %d bytes", longest)
	}
	return nil
}

func duration(into *time.Duration, text string, least time.Duration) (err error) {
	*into, err = time.ParseDuration(text)
	if err != nil || *into < least {
		return fmt.Errorf("a duration of at least %s, with its unit, such as 30s or 15m", least)
	}
	return nil
}

// Settings can be read without the database.
type Settings struct {
	store   *db.Store
	writing sync.Mutex
	current atomic.Pointer[Values]
}

// Load reads the settings, and refuses a variable whose value makes no sense.
func Load(ctx context.Context, store *db.Store) (*Settings, error) {
	stored, err := store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	values, err := resolve(stored)
	if err != nil {
		return nil, err
	}
	s := &Settings{store: store}
	s.current.Store(&values)
	return s, nil
}

func resolve(stored map[string]string) (Values, error) {
	values := Values{Overridden: map[string]string{}}
	for _, d := range definitions {
		source, text := d.name, d.fallback
		if value, ok := stored[d.name]; ok {
			text = value
		}
		if value := os.Getenv(d.variable); value != "" {
			source, text, values.Overridden[d.name] = d.variable, value, d.variable
		}
		if err := d.set(&values, text); err != nil {
			return values, model.FieldErrorf(source, "is %q, and must be %v.", text, err)
		}
	}
	return values, nil
}

// Get returns the settings in force.
func (s *Settings) Get() Values { return *s.current.Load() }

// Change stores settings by name. A live run keeps the lease and the orphan
// grace with which it started.
func (s *Settings) Change(ctx context.Context, changes map[string]string) (Values, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	before := s.Get()
	stored, err := s.store.Settings(ctx)
	if err != nil {
		return before, err
	}
	for name, text := range changes {
		if variable, fixed := before.Overridden[name]; fixed {
			return before, model.ErrorAt(name, "is fixed by "+variable+" in the environment.",
				model.Errorf(model.Conflict, "%s is set by %s. Start Agentco without that variable to change it here.", name, variable))
		}
		stored[name] = text
	}
	after, err := resolve(stored)
	if err != nil {
		return before, err
	}
	// Before the commit, so that whoever it wakes finds the new values.
	s.current.Store(&after)
	if err := s.store.SaveSettings(ctx, changes); err != nil {
		s.current.Store(&before)
		return before, err
	}
	return after, nil
}
