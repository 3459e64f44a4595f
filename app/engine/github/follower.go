// Package github follows what Agentco has on GitHub: the open pull requests of open tasks
// (pull_request.go), and the labels that workspaces watch (issues.go). It asks package forge,
// and stores what it finds, which is what sets the tasks going.
package github

import (
	"context"
	"maps"
	"time"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// Follower looks at GitHub.
type Follower struct {
	Store   *db.Store
	Folders *folders.Manager
	Forge   *forge.Client
	// Pause returns the setting from which all pauses follow.
	Pause func() model.OutagePause
}

// A subject is one thing to look at.
type subject struct {
	id, companyID string
	// version changes when it is worth a look at once.
	version string
	// look reports the host that it has asked, if any, and whether anything was new.
	look func(context.Context) (host string, changed bool, err error)
	// tell puts it into the inbox, if it keeps failing while its host answers for others.
	tell func(context.Context, error) error
}

// A turn says when a subject is looked at next.
type turn struct {
	version, host string
	at            time.Time
	// quiet counts the looks in a row that have found nothing, and failures those that have got no answer.
	quiet, failures int
}

// A trouble is that of a host. While it lasts, one look stands for all its subjects.
type trouble struct {
	tries int
	at    time.Time
}

// schedule is what Run remembers. After a restart, everything is looked at once.
type schedule struct {
	*Follower
	turns    map[string]*turn
	troubles map[string]*trouble
	retried  string
}

// Run follows until ctx ends. With nothing open or watched, it only waits for a change of state. report gets the outcome of each round.
func (f *Follower) Run(ctx context.Context, report func(context.Context, error)) {
	s := schedule{Follower: f, turns: map[string]*turn{}, troubles: map[string]*trouble{}}
	for ctx.Err() == nil {
		changed := f.Store.StateChanged()
		next, err := s.round(ctx)
		report(ctx, err)
		var due <-chan time.Time
		if !next.IsZero() || err != nil {
			due = time.After(time.Until(next))
		}
		// Changes of state can come by the hundred.
		select {
		case <-time.After(f.Pause().Turn()):
		case <-ctx.Done():
		}
		select {
		case <-changed:
		case <-due:
		case <-ctx.Done():
		}
	}
}

// round looks at each subject that is due, one after the other as GitHub asks, and returns when the next is.
func (s *schedule) round(ctx context.Context) (next time.Time, failure error) {
	followed, err := s.Store.Followed(ctx)
	if err != nil {
		return next, err
	}
	if followed.Retried != s.retried {
		s.retried = followed.Retried
		clear(s.turns)
		clear(s.troubles)
	}
	current := map[string]bool{}
	for _, one := range s.subjects(followed) {
		current[one.id] = true
		if err := s.visit(ctx, one); err != nil {
			failure = err
		}
		if at := s.dueAt(s.turns[one.id]); next.IsZero() || at.Before(next) {
			next = at
		}
	}
	maps.DeleteFunc(s.turns, func(id string, _ *turn) bool { return !current[id] })
	return next, failure
}

func (f *Follower) subjects(followed model.Followed) (all []subject) {
	for _, pr := range followed.PullRequests {
		all = append(all, subject{
			id: pr.TaskID, companyID: pr.CompanyID, version: pr.Version,
			look: func(ctx context.Context) (string, bool, error) { return f.lookAtPullRequest(ctx, pr.TaskID) },
			tell: func(ctx context.Context, cause error) error { return f.noteProblem(ctx, pr.TaskID, pr.URL, cause) },
		})
	}
	for _, w := range followed.Workspaces {
		all = append(all, subject{
			id: w.ID, companyID: w.CompanyID, version: string(w.UpdatedAt),
			look: func(ctx context.Context) (string, bool, error) { return f.lookAtLabel(ctx, w) },
			tell: func(ctx context.Context, cause error) error { return f.noteUnwatchable(ctx, w, cause) },
		})
	}
	return all
}

func (s *schedule) dueAt(t *turn) time.Time {
	if trouble := s.troubles[t.host]; trouble != nil && trouble.at.After(t.at) {
		return trouble.at
	}
	return t.at
}

// visit looks at a subject if it is due. Its pause doubles while nothing happens.
func (s *schedule) visit(ctx context.Context, one subject) error {
	t := s.turns[one.id]
	if t == nil {
		t = &turn{}
		s.turns[one.id] = t
	}
	if t.version != one.version {
		t.version, t.at, t.quiet = one.version, time.Now(), 0
	}
	if time.Now().Before(s.dueAt(t)) {
		return nil
	}
	host, changed, err := one.look(ctx)
	if t.host, t.quiet = host, t.quiet+1; changed {
		t.quiet = 1
	}
	t.at = time.Now().Add(s.Pause().After(t.quiet))
	if failed := forge.Passing(err); failed != nil {
		t.failures++
		return s.noteTrouble(ctx, one, failed)
	}
	t.failures = 0
	if err != nil || host == "" {
		return err
	}
	if s.troubles[host] != nil {
		delete(s.troubles, host)
		for _, other := range s.turns {
			if other.host == host && other.failures > 0 {
				other.at = time.Now()
			}
		}
	}
	return s.Store.NoteGitHubWorks(ctx, host)
}

func (s *schedule) noteTrouble(ctx context.Context, one subject, failed *forge.Error) error {
	known := s.troubles[failed.Host]
	if known == nil {
		known = &trouble{}
		s.troubles[failed.Host] = known
	}
	if known.at = time.Now().Add(s.Pause().After(known.tries)); failed.Until.After(known.at) {
		known.at = failed.Until
	}
	known.tries++
	switch {
	case failed.Failure == forge.SignedOut:
		return s.Store.NoteGitHubTrouble(ctx, one.companyID, model.SignedOutOf(failed.Host))
	case known.tries > model.TriesBeforeTelling:
		return s.Store.NoteGitHubTrouble(ctx, one.companyID, model.LongOutageOf(failed.Host, failed))
	case s.turns[one.id].failures > model.TriesBeforeTelling && failed.Until.IsZero():
		return one.tell(ctx, failed)
	}
	return nil
}

// writers answers, and remembers for one look, who has write access to a repository.
type writers struct {
	forge *forge.Client
	repo  forge.Repository
	known map[string]bool
}

func (f *Follower) writersOf(repo forge.Repository) writers {
	return writers{f.Forge, repo, map[string]bool{}}
}

func (w writers) has(ctx context.Context, who forge.User) (bool, error) {
	if answer, asked := w.known[who.Login]; asked {
		return answer, nil
	}
	answer, err := w.forge.CanWrite(ctx, w.repo, who)
	w.known[who.Login] = answer
	return answer, err
}
