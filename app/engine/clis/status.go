package clis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// Status says whether a connector can take a run.
//
//agentco:enum
type Status string

// The statuses of a connector.
const (
	NotInstalled Status = "not_installed"
	AuthRequired Status = "auth_required"
	Ready        Status = "ready"
	RateLimited  Status = "rate_limited"
	Unavailable  Status = "unavailable"
)

// View is a connector with the state of its CLI.
type View struct {
	model.Connector
	Status     Status   `json:"status"`
	Detail     string   `json:"detail" doc:"What is wrong with it, with the way out. It is empty if all is well."`
	FixCommand string   `json:"fixCommand" doc:"The shell command that installs, finds or updates the CLI, or signs in, if that is what it lacks."`
	Advice     string   `json:"advice" doc:"What to know besides fixCommand, such as that the CLI is too old. A connector that is ready may have some too."`
	Path       string   `json:"path" doc:"Where the CLI was found."`
	Version    string   `json:"version"`
	EnvNames   []string `json:"envNames" doc:"The names of its bound variables. Their values are never returned."`
	AskNote    string   `json:"askNote" doc:"What autonomy ask means for this CLI."`

	inspectedAt time.Time
	// onlyRefused is set if the CLI has a login, and the provider refused it.
	onlyRefused bool
}

// TakesTasks reports whether a task that is given to it starts without the person, now or later. A login
// that was refused counts, since only another run can tell whether it has been mended.
func (v View) TakesTasks() bool {
	return v.Status == Ready || v.Status == RateLimited || v.Status == Unavailable || v.onlyRefused
}

// Get returns one connector.
func (r *Registry) Get(ctx context.Context, id string) (View, error) {
	c, err := r.store.Connector(ctx, id)
	if err != nil {
		return View{}, err
	}
	return r.view(ctx, c)
}

// List returns a page of connectors.
func (r *Registry) List(ctx context.Context, page model.Page) (model.List[View], error) {
	stored, err := r.store.Connectors(ctx, page)
	views, errs := make([]View, len(stored.Items)), make([]error, len(stored.Items))
	var all sync.WaitGroup
	for i, c := range stored.Items {
		all.Go(func() { views[i], errs[i] = r.view(ctx, c) })
	}
	all.Wait()
	return model.List[View]{Items: views, Next: stored.Next}, errors.Join(append(errs, err)...)
}

// Check looks for a connector's CLI anew, and asks it again.
func (r *Registry) Check(ctx context.Context, id string) (View, error) {
	r.readPath(ctx)
	r.forget(id)
	if err := r.store.ProbeNow(ctx, id); err != nil {
		return View{}, err
	}
	view, err := r.Get(ctx, id)
	if err != nil {
		return view, err
	}
	return view, r.store.AnnounceConnector(ctx, id, fmt.Sprintf("%s was checked: %s", view.Name, view.Status))
}

// Current is Get for someone who is about to rely on the answer: a CLI that
// was not ready is asked again, since it may have been fixed.
func (r *Registry) Current(ctx context.Context, id string) (View, error) {
	asked := time.Now()
	view, err := r.Get(ctx, id)
	if err != nil || view.TakesTasks() || view.inspectedAt.After(asked) {
		return view, err
	}
	r.forget(id)
	return r.Get(ctx, id)
}

// Recheck looks for every CLI anew, and returns all connectors.
func (r *Registry) Recheck(ctx context.Context) ([]View, error) {
	r.readPath(ctx)
	r.mu.Lock()
	clear(r.inspections)
	r.mu.Unlock()
	return model.All(func(page model.Page) (model.List[View], error) { return r.List(ctx, page) })
}

func (r *Registry) view(ctx context.Context, c model.Connector) (View, error) {
	about := Describe(c.Kind)
	bound, err := r.secrets.Places(c.ID)
	view := View{Connector: c, Status: Ready, AskNote: about.AskNote, EnvNames: append([]string{}, slices.Sorted(maps.Keys(bound))...)}
	switch {
	case c.PausedUntil != nil:
		view.Status, view.Detail = RateLimited, fmt.Sprintf("%s is rate limited until %s.", c.Name, *c.PausedUntil)
	case c.Trouble == model.TroubleUnavailable:
		view.Status, view.Detail = Unavailable, c.TroubleInWords()
	case c.ReservedUntil != nil:
		view.Detail = c.ReservedInWords()
	}
	if err != nil || about.Executable == "" {
		return view, err
	}
	launch, err := r.Launch(c, nil, "")
	if missing, ok := errors.AsType[*MissingError](err); ok {
		view.Status, view.Detail, view.FixCommand = NotInstalled, missing.Error(), missing.Command
		if missing.Command != "" && missing.Command != about.Install {
			view.Advice = missing.Cause
		}
		return view, nil
	}
	// A keychain that withholds its key must not take the list of connectors with it.
	if model.CodeOf(err) == model.Conflict {
		view.Status, view.Detail = AuthRequired, err.Error()
		return view, nil
	}
	if err != nil {
		return view, err
	}
	known := r.inspect(c, launch.Program)
	select {
	case <-known.done:
	case <-ctx.Done():
		return view, ctx.Err()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	view.Path, view.Version, view.inspectedAt = launch.Path, known.result.Version, known.at
	view.takeInspection(about, known)
	return view, nil
}

// takeInspection sets the status and the way out by what the CLI said of itself.
func (v *View) takeInspection(about connectors.Description, known *inspection) {
	var tooOld string
	if connectors.Older(v.Version, about.OldestVersion) {
		tooOld = fmt.Sprintf("%s %s is too old: Agentco needs %s or later.", about.Name, v.Version, about.OldestVersion)
	}
	switch {
	case known.err != nil:
		v.Status, v.FixCommand, v.Advice = NotInstalled, about.Install, tooOld
		cause := cmp.Or(tooOld, fmt.Sprintf("%s does not work: %v.", v.Name, known.err))
		v.Detail = fmt.Sprintf("%s Run %q.", cause, about.Install)
	case v.Trouble == model.TroubleSignIn || !known.result.SignedIn:
		v.Status, v.FixCommand, v.onlyRefused = AuthRequired, about.SignIn, known.result.SignedIn
		v.Advice = strings.TrimSpace(about.SignInNote + " " + tooOld)
		v.Detail = strings.TrimSpace(fmt.Sprintf("%s is not signed in. Run %q. %s", v.Name, about.SignIn, v.Advice))
	case tooOld != "" && v.Status == Ready:
		// Much may work all the same, so its runs are not held back.
		v.FixCommand, v.Advice = about.Install, tooOld
		v.Detail = fmt.Sprintf("%s Run %q.", tooOld, about.Install)
	}
}
