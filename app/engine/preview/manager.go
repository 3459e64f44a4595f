// Package preview serves a task's work with its workspace's preview command, for the person to try.
//
// A preview runs in a copy of the task's folder, so it needs none of the task's locks, and nothing that it
// writes can land. The Manager starts and stops previews. Each one (preview.go) keeps its copy up to
// date (mirror.go), runs the set-up and then the command (command.go), keeps the end of their output
// (log.go), and passes the browser's requests on to the server (proxy.go).
//
// A preview is a child of the app, and is not stored. The next app ends what a killed one has left.
package preview

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/engine/settings"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
	"github.com/agentco/agentco/worker/proctree"
)

// MaxLive is how many previews can run at once.
const MaxLive = 4

// Status says where a preview stands.
type Status string

// The statuses. A preview is Off if it has not been started, or was stopped on request, and Ended after any other end.
const (
	Off      Status = "off"
	Starting Status = "starting"
	Ready    Status = "ready"
	Ended    Status = "ended"
)

// Preview is the state of a task's preview.
type Preview struct {
	Status Status `json:"status" enum:"off,starting,ready,ended"`
	URL    string `json:"url" doc:"Where it is served, while it is starting or ready. It is on loopback."`
	Log    string `json:"log" doc:"The end of what its commands have printed, without secrets."`
	Detail string `json:"detail" doc:"Why it has ended, or cannot start."`
}

// Options are what previews need from the engine.
type Options struct {
	Store      *db.Store
	Folders    *folders.Manager
	CLIs       *clis.Registry
	Settings   *settings.Settings
	Home       home.Dir
	Executable string
	Log        *slog.Logger
	// FindSandbox returns the Tool of a plan.
	FindSandbox func(context.Context) (string, error)
	// TakePort gives a holder a port that no live run has, until ReleasePorts.
	TakePort     func(holder string) (int, error)
	ReleasePorts func(holder string)
	// Shell returns the command that runs a line.
	Shell func(line string) []string
	// Go runs a function for which the engine waits when it closes.
	Go func(func())
}

// Manager has the previews of one app.
type Manager struct {
	Options
	// life ends when the app closes, and every preview with it.
	life context.Context

	mu sync.Mutex
	// last has each task's latest preview by the task's id, also one that has ended.
	last map[string]*preview
}

// NewManager ends the processes of the last app's previews, and has their folders removed.
func NewManager(life context.Context, options Options) *Manager {
	m := &Manager{Options: options, life: life, last: map[string]*preview{}}
	left, _ := os.ReadDir(m.Folders.PreviewsDir())
	for _, entry := range left {
		if m.endProcesses(entry.Name(), 0) {
			m.Go(func() { m.discard(entry.Name()) })
		}
	}
	return m
}

// endProcesses reports whether all of a preview's are gone. It also works while the app closes.
func (m *Manager) endProcesses(id string, grace time.Duration, leaders ...proctree.ID) bool {
	ctx, cancel := context.WithTimeout(context.Background(), grace+worker.EndTimeout)
	defer cancel()
	err := proctree.New(m.Folders.PreviewMarker(id), leaders...).End(ctx, grace)
	if err != nil {
		m.Log.Error("cannot end the processes of a preview until the next start", "error", err)
	}
	return err == nil
}

func (m *Manager) discard(id string) {
	if err := m.Folders.DiscardPreviewCopy(m.life, id); err != nil && m.life.Err() == nil {
		m.Log.Warn("cannot remove the folder of a preview until the next start", "error", err)
	}
}

func (m *Manager) lastOf(taskID string) *preview {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.last[taskID]
}

// Get returns a task's preview. That does not count as using it.
func (m *Manager) Get(ctx context.Context, taskID string) (Preview, error) {
	if p := m.lastOf(taskID); p != nil && p.state().Status != Off {
		return p.state(), nil
	}
	_, err := m.readSubject(ctx, taskID)
	if model.CodeOf(err) == model.Conflict {
		return Preview{Status: Off, Detail: err.Error()}, nil
	}
	return Preview{Status: Off}, err
}

// Start starts a task's preview, or returns the one that runs.
func (m *Manager) Start(ctx context.Context, taskID string) (Preview, error) {
	if p := m.lastOf(taskID); p != nil && p.ctx.Err() != nil {
		p.wait(ctx)
	}
	s, err := m.readSubject(ctx, taskID)
	if err != nil {
		return Preview{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.last[taskID]; p != nil && p.isLive() {
		p.noteUse()
		return p.state(), nil
	}
	if err := m.makeRoom(); err != nil {
		return Preview{}, err
	}
	p, err := m.newPreview(s)
	if err != nil {
		return Preview{}, err
	}
	m.last[taskID] = p
	m.Go(p.run)
	return p.state(), nil
}

// makeRoom refuses one preview too many. It also forgets those that have ended, once their logs add up.
func (m *Manager) makeRoom() error {
	const mostKept = 100
	var live []string
	for id, p := range m.last {
		if p.isLive() {
			live = append(live, p.Task.Key)
		} else if len(m.last) > mostKept {
			delete(m.last, id)
		}
	}
	if len(live) < MaxLive {
		return nil
	}
	slices.Sort(live)
	return model.Errorf(model.Busy, "%d previews are running, which is the limit: those of %s. Stop one first.", MaxLive, strings.Join(live, ", "))
}

// errStopped ends a preview on request.
var errStopped = errors.New("the preview was stopped")

// Stop ends a task's preview, and waits until its processes are gone.
func (m *Manager) Stop(ctx context.Context, taskID string) {
	p := m.lastOf(taskID)
	if p == nil {
		return
	}
	p.end(errStopped)
	p.wait(ctx)
	if p.state().Status == Ended {
		p.setStatus(Off, "")
	}
}

// StopAll ends every preview, and returns what waits until their processes are gone.
func (m *Manager) StopAll() (wait func(context.Context)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := slices.Collect(maps.Values(m.last))
	for _, p := range all {
		p.end(because("It was stopped with everything else."))
	}
	return func(ctx context.Context) {
		for _, p := range all {
			p.wait(ctx)
		}
	}
}

// because returns the cause of a preview's end, which is a sentence for the person.
func because(format string, args ...any) error { return model.Errorf(model.Conflict, format, args...) }

// subject is what a preview serves, and how it is confined.
type subject struct {
	model.Assignment
	// tool is that of its sandbox, or "" for none. hosts are those that the person has allowed it.
	tool  string
	hosts []string
}

// readSubject fails with Conflict if a task can have no preview now.
func (m *Manager) readSubject(ctx context.Context, taskID string) (s subject, err error) {
	task, err := m.Store.Task(ctx, taskID)
	if err != nil {
		return s, err
	}
	if !task.Status.IsOpen() {
		return s, because("%s is %s.", task.Key, task.Status)
	}
	s.Assignment, s.hosts, err = m.Store.PreviewAssignment(ctx, task)
	switch {
	case err != nil:
		return s, err
	case s.Workspace == nil:
		return s, because("%s has no workspace, and so no preview command.", task.Key)
	case s.Workspace.PreviewCommand == "":
		return s, because(`Workspace %s has no preview command. Set one, such as "npm run dev -- --port $AGENTCO_PORT".`, s.Workspace.Name)
	case task.Folder == nil || s.Task.Folder == nil:
		return s, because("%s has no folder yet. Try it once work on it has begun.", task.Key)
	case s.Confinement == model.Unconfined:
		return s, nil
	}
	s.tool, err = m.FindSandbox(ctx)
	if err != nil && s.Confinement == model.Confined {
		return s, because("%s", folders.Sentence("The preview of "+task.Key+" needs a sandbox, and none can start", err))
	}
	return s, nil
}
