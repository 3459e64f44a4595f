package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file finds the person's remotes, and fetches from them. A fetch moves one
// remote-tracking branch, as their own would, and nothing else.

const remotes = "refs/remotes/"

// RemoteBranch is a branch of one of the person's remotes.
type RemoteBranch struct{ Remote, Name string }

// Ref is where the person's repository has its copy.
func (b RemoteBranch) Ref() string { return remotes + b.String() }

func (b RemoteBranch) String() string { return b.Remote + "/" + b.Name }

// Remotes says where the pull requests into a branch go.
type Remotes struct {
	// Upstream is fetched from, and Push is the remote that is pushed to. They differ for a fork.
	Upstream RemoteBranch
	Push     string
	// FetchURLs and PushURLs are each one's address as git uses it, and as it was written.
	FetchURLs, PushURLs []string
}

// Remotes reads them from git's configuration. branch is a local one, by default the one that the person is on.
func (g Git) Remotes(ctx context.Context, dir, branch string) (Remotes, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return Remotes{}, err
	}
	if branch == "" {
		if branch, err = r.currentBranch(); err != nil {
			return Remotes{}, err
		}
	}
	entries, err := r.configEntries()
	if err != nil {
		return Remotes{}, err
	}
	config, names := map[string]string{}, []string{}
	for _, entry := range entries {
		config[entry.key] = entry.value
		if match := remoteURLKey().FindStringSubmatch(entry.key); match != nil && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	found := chooseRemotes(config, names, strings.TrimPrefix(branch, heads))
	if found.Upstream.Remote == "" {
		return found, fmt.Errorf(`%s has no remote to take a pull request: add one called origin with "git remote add"`, r.dir)
	}
	fetchURL, pushURL, err := r.urls(found.Upstream.Remote, found.Push)
	found.FetchURLs = []string{fetchURL, config["remote."+found.Upstream.Remote+".url"]}
	found.PushURLs = []string{pushURL, config["remote."+found.Push+".pushurl"], config["remote."+found.Push+".url"]}
	return found, err
}

var remoteURLKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^remote\.(.+)\.url$`) })

// chooseRemotes goes by git's own rules, and by the remote that "gh repo set-default" or "gh repo fork" has marked.
func chooseRemotes(config map[string]string, names []string, branch string) Remotes {
	known := func(name string) string {
		if slices.Contains(names, name) {
			return name
		}
		return ""
	}
	var only, marked, name string
	for _, remote := range names {
		if len(names) == 1 {
			only = remote
		}
		if config["remote."+remote+".gh-resolved"] == "base" {
			marked = remote
		}
	}
	tracked := known(config["branch."+branch+".remote"])
	if tracked != "" {
		name = strings.TrimPrefix(config["branch."+branch+".merge"], heads)
	}
	own := cmp.Or(tracked, known("origin"), only)
	upstream := RemoteBranch{cmp.Or(marked, own), cmp.Or(name, branch)}
	if own == "upstream" {
		own = cmp.Or(known("origin"), own)
	}
	return Remotes{Upstream: upstream, Push: cmp.Or(known(config["branch."+branch+".pushremote"]), known(config["remote.pushdefault"]), own, marked)}
}

func (r repository) urls(fetchFrom, pushTo string) (fetchURL, pushURL string, err error) {
	if fetchURL, err = r.person.ask("remote", "get-url", "--", fetchFrom); err != nil {
		return "", "", err
	}
	pushURL, err = r.person.ask("remote", "get-url", "--push", "--", pushTo)
	return fetchURL, pushURL, err
}

// OrDefault returns a branch if its remote has it, and otherwise the remote's default one. Offline it goes by the last fetch.
func (g Git) OrDefault(ctx context.Context, dir string, b RemoteBranch) (RemoteBranch, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return b, err
	}
	listed, failure := r.overNetwork().lines("ls-remote", "--symref", "--", b.Remote, "HEAD", heads+b.Name)
	if failure != nil {
		r.ctx = context.WithoutCancel(ctx)
		if tip, _ := r.resolve(b.Ref()); tip != "" {
			return b, nil
		}
		head, _ := r.lookup("symbolic-ref", "--quiet", RemoteBranch{b.Remote, "HEAD"}.Ref())
		if name, found := strings.CutPrefix(head, remotes+b.Remote+"/"); found {
			return RemoteBranch{b.Remote, name}, nil
		}
		return b, networkError(failure)
	}
	usual := b
	for _, line := range listed {
		if strings.HasSuffix(line, "\t"+heads+b.Name) {
			return b, nil
		}
		if ref, isHead := strings.CutSuffix(line, "\tHEAD"); isHead && strings.HasPrefix(ref, "ref: "+heads) {
			usual.Name = strings.TrimPrefix(ref, "ref: "+heads)
		}
	}
	return usual, nil
}

// Fetch returns where a remote has a branch now, or "" if it has none.
func (g Git) Fetch(ctx context.Context, dir string, b RemoteBranch) (tip string, err error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return "", err
	}
	return r.fetch(b.Remote, b)
}

// FetchPushed is Fetch from where the remote is pushed to, which can be another repository.
func (g Git) FetchPushed(ctx context.Context, dir string, b RemoteBranch) (tip string, err error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return "", err
	}
	fetchURL, pushURL, err := r.urls(b.Remote, b.Remote)
	if err != nil {
		return "", err
	}
	if pushURL == fetchURL {
		return r.fetch(b.Remote, b)
	}
	return r.fetch(pushURL, b)
}

func (r repository) fetch(from string, b RemoteBranch) (tip string, err error) {
	// Of two fetches that move one ref at once, one would fail.
	done, err := lockPath(r.ctx, filepath.Join(r.common, b.Ref()))
	if err != nil {
		return "", networkError(err)
	}
	defer done()
	err = r.overNetwork().do("fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=", "--", from, "+"+heads+b.Name+":"+b.Ref())
	if says(err, noSuchBranch()) {
		return "", nil
	}
	if err != nil {
		return "", networkError(err)
	}
	return r.resolve(b.Ref())
}

// overNetwork gives up on a server that has sent nothing for a minute.
func (r repository) overNetwork() runner {
	return r.person.configured("http.lowSpeedLimit=1", "http.lowSpeedTime=60")
}

// These errors wrap what git said.
var (
	// ErrUnreachable is a failure that may pass by itself.
	ErrUnreachable = errors.New("the remote cannot be reached")
	ErrNotSignedIn = errors.New("the remote does not take git's login")
)

var (
	noSuchBranch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`couldn't find remote ref`) })
	notSignedIn  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)Authentication failed|could not read (Username|Password)|Permission denied \(|returned error: 401|Bad credentials`)
	})
	unreachable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)Could not resolve|Failed to connect|Couldn't connect|Connection (refused|reset|closed)|timed out|Operation too slow|` +
			`is unreachable|No route to host|no such host|Empty reply|returned error: (5\d\d|429)|HTTP (code = )?5\d\d|Server error|early EOF|unexpected disconnect|cannot lock ref 'refs/remotes/`)
	})
)

func says(err error, pattern *regexp.Regexp) bool {
	failed, ok := errors.AsType[*failedError](err)
	return ok && pattern.MatchString(failed.said)
}

func networkError(err error) error {
	switch {
	case says(err, notSignedIn()):
		return fmt.Errorf("%w: %w", ErrNotSignedIn, err)
	case says(err, unreachable()), errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return err
}
