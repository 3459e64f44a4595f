package preview

import (
	"context"
	"errors"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
)

const (
	// lookEvery is how often a preview looks at its task and at the task's files.
	lookEvery = 500 * time.Millisecond
	// startTimeout bounds the copy, the set-up and the wait for the server.
	startTimeout = 30 * time.Minute
)

// preview is one start of a task's preview.
type preview struct {
	*Manager
	subject
	id string
	// port is the server's. The browser connects to listener.
	port     int
	listener net.Listener
	log      log
	// ctx ends with the cause that end is given. over is closed once the processes are gone and the status says so.
	ctx  context.Context
	end  context.CancelCauseFunc
	over chan struct{}
	// server, once set, connects to the command's port.
	server       atomic.Pointer[dialer]
	allowedHosts atomic.Pointer[[]string]

	// guard is for the fields below.
	guard   sync.Mutex
	status  Status
	detail  string
	lastUse time.Time
}

type dialer func(context.Context) (net.Conn, error)

func (m *Manager) newPreview(s subject) (*preview, error) {
	p := &preview{Manager: m, subject: s, id: "preview-" + uuid.NewString(), over: make(chan struct{}), status: Starting, lastUse: time.Now()}
	if err := p.listen(); err != nil {
		m.ReleasePorts(p.id)
		return nil, err
	}
	p.allowedHosts.Store(&s.hosts)
	p.ctx, p.end = context.WithCancelCause(m.life)
	return p, nil
}

// listen takes the ports. They are from the range of runs' ports, where the app does not look for
// one of its own, so the browser's storage for Agentco's page is never that of a preview.
func (p *preview) listen() (err error) {
	p.port, err = p.TakePort(p.id)
	if err != nil {
		return err
	}
	// Where the server has a localhost of its own, the browser gets the same port, so the server's absolute links work.
	outer := p.port
	if p.tool == "" || runtime.GOOS != "linux" {
		outer, err = p.TakePort(p.id)
		if err != nil {
			return err
		}
	}
	p.listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: outer})
	return err
}

func (p *preview) state() Preview {
	p.guard.Lock()
	defer p.guard.Unlock()
	state := Preview{Status: p.status, Detail: p.detail, Log: p.log.String()}
	if p.status == Starting || p.status == Ready {
		state.URL = "http://" + p.listener.Addr().String() + "/"
	}
	return state
}

func (p *preview) isLive() bool {
	p.guard.Lock()
	defer p.guard.Unlock()
	return p.status == Starting || p.status == Ready
}

func (p *preview) noteUse() {
	p.guard.Lock()
	defer p.guard.Unlock()
	p.lastUse = time.Now()
}

func (p *preview) setStatus(status Status, detail string) {
	p.guard.Lock()
	p.status, p.detail, p.lastUse = status, detail, time.Now()
	p.guard.Unlock()
	words := "is " + string(status)
	if status == Ended {
		words = "has ended"
	}
	// Without the event, a page still finds the status when it next asks.
	_ = p.Store.AnnouncePreview(p.life, p.Task, string(status), "The preview of "+p.Task.Key+" "+words)
}

func (p *preview) wait(ctx context.Context) {
	select {
	case <-p.over:
	case <-ctx.Done():
	}
}

// run is the whole life of a preview.
func (p *preview) run() {
	p.setStatus(Starting, "")
	closeProxy := p.serveProxy()
	var watchers sync.WaitGroup
	watchers.Go(func() { p.end(p.watchTask()) })
	p.end(p.serve(&watchers))
	watchers.Wait()
	closeProxy()
	gone := p.endProcesses(p.id, 0)
	p.ReleasePorts(p.id)
	switch cause := context.Cause(p.ctx); {
	case errors.Is(cause, errStopped), p.life.Err() != nil:
		p.setStatus(Off, "")
	case model.CodeOf(cause) == model.Internal:
		p.setStatus(Ended, p.log.clean(folders.Sentence("The preview could not be started", cause)))
	default:
		p.setStatus(Ended, cause.Error())
	}
	close(p.over)
	if gone && p.life.Err() == nil {
		p.discard(p.id)
	}
}

// serve makes the copy and runs the commands in it. It returns why that has ended.
func (p *preview) serve(watchers *sync.WaitGroup) error {
	folder, err := p.Folders.MakePreviewCopy(p.ctx, p.id, p.Assignment, p.tool != "")
	if err != nil {
		return err
	}
	setUp := p.Workspace.SetupCommand
	files := &mirror{from: folder.From, to: folder.To, listIgnored: folder.Ignored}
	// Without a set-up to make them, the dependencies have to come along.
	if err := files.begin(p.ctx, setUp == ""); err != nil {
		return err
	}
	if setUp != "" {
		status, err := p.runCommand(folder, setUp, nil)
		if err != nil {
			return err
		}
		if status != 0 {
			return because("The set-up failed with exit status %d. The log has what it printed.", status)
		}
	}
	watchers.Go(func() { files.follow(p.ctx, p.log.add) })
	status, err := p.runCommand(folder, p.Workspace.PreviewCommand, func(server dialer) {
		watchers.Go(func() { p.awaitServer(server) })
	})
	if err != nil {
		return err
	}
	return because("The preview command ended with exit status %d. It has to keep running, and serve on the port in AGENTCO_PORT.", status)
}

// awaitServer makes the preview ready when its command takes connections.
func (p *preview) awaitServer(server dialer) {
	for {
		if conn, err := server(p.ctx); err == nil {
			_ = conn.Close()
			p.server.Store(&server)
			p.setStatus(Ready, "")
			return
		}
		select {
		case <-time.After(lookEvery / 5):
		case <-p.ctx.Done():
			return
		}
	}
}

// watchTask returns when the preview has to end, with the cause.
func (p *preview) watchTask() error {
	// The task may have changed since it was read.
	atOnce := make(chan struct{})
	close(atOnce)
	for changed := (<-chan struct{})(atOnce); ; {
		select {
		case <-time.After(lookEvery):
		case <-p.ctx.Done():
			return p.ctx.Err()
		}
		if err := p.checkUse(); err != nil {
			return err
		}
		select {
		case <-changed:
			changed = p.Store.StateChanged()
			if err := p.checkTask(); err != nil {
				return err
			}
		default:
		}
	}
}

func (p *preview) checkUse() error {
	p.guard.Lock()
	defer p.guard.Unlock()
	idle, limit := time.Since(p.lastUse), p.Settings.Get().PreviewIdle
	switch {
	case p.status == Ready && idle > limit:
		return because("It ended after %s without a request. Start it again to go on.", limit)
	case p.status == Starting && idle > startTimeout:
		return because("Nothing listened on port %d within %s. The preview command has to serve on the port in AGENTCO_PORT.", p.port, startTimeout)
	}
	return nil
}

func (p *preview) checkTask() error {
	now, err := p.readSubject(p.ctx, p.Task.ID)
	switch {
	case model.CodeOf(err) == model.NotFound:
		return because("%s was removed.", p.Task.Key)
	case model.CodeOf(err) == model.Conflict:
		return err
	case err != nil:
		// The database is away, and its return counts as a change.
		return nil
	case now.tool != "" && p.tool == "":
		// It would otherwise run, outside any sandbox, what a sandboxed agent writes.
		return because("The commands of %s now run in a sandbox. Start the preview again.", p.Task.Key)
	case *now.Task.Folder != *p.Task.Folder:
		return because("%s has moved to another folder. Start the preview again.", p.Task.Key)
	}
	p.allowedHosts.Store(&now.hosts)
	return nil
}
