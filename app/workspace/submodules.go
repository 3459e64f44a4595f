package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// givenRef marks, in a worktree's submodule, the commit that was checked out for the agent.
const givenRef = "refs/agentco/given"

// submodules returns the commit that the index has for each submodule's path.
func (r runner) submodules() (map[string]string, error) {
	staged, _, err := r.staged()
	commits := map[string]string{}
	for path, version := range staged {
		if version.submodule() {
			commits[path] = version.id
		}
	}
	return commits, err
}

// checkOutSubmodules fills the submodules from their copies below source. It
// does without "submodule init", which writes to the user's configuration.
func (r runner) checkOutSubmodules(source string) error {
	commits, err := r.submodules()
	if err != nil {
		return err
	}
	for path, commit := range commits {
		sub, theirs := r.in(r.ctx, filepath.Join(r.dir, path)), filepath.Join(source, path)
		if !sub.isTop() && r.in(r.ctx, theirs).isTop() {
			err = sub.cloneCopy(theirs)
		} else if !sub.isTop() {
			// One that the user lacks too, and that is out of reach, stays empty as it is for them.
			active := r.configured("submodule.active=.").with("GIT_LITERAL_PATHSPECS=0")
			if active.do("submodule", "update", "--checkout", "--", ":(literal)"+path) != nil || !sub.isTop() {
				continue
			}
		}
		if err == nil {
			err = sub.moveTo(commit, theirs)
		}
		if err != nil {
			return fmt.Errorf("the submodule %s could not be checked out: %w", path, err)
		}
	}
	return r.ctx.Err()
}

func (r runner) isTop() bool { return exists(filepath.Join(r.dir, ".git")) }

func (r runner) cloneCopy(source string) error {
	if err := os.MkdirAll(r.dir, 0o777); err != nil {
		return err
	}
	if err := r.do("clone", "--quiet", "--no-checkout", "--origin=origin", "--", source, "."); err != nil {
		return err
	}
	url, err := r.in(r.ctx, source).lookup("config", "remote.origin.url")
	if url == "" {
		return err
	}
	return r.do("config", "--", "remote.origin.url", url)
}

func (r runner) moveTo(commit, source string) error {
	for _, remote := range []string{source, "origin"} {
		if found, _ := r.resolve(commit); found == "" {
			_ = r.do("fetch", "--quiet", "--no-recurse-submodules", "--", remote, commit)
		}
	}
	own, _ := gitFolders(r.dir)
	_ = os.Remove(filepath.Join(own, "index.lock"))
	if err := r.do("checkout", "--quiet", "--force", "--detach", commit); err != nil {
		return err
	}
	if err := r.do("update-ref", givenRef, commit); err != nil {
		return err
	}
	return r.checkOutSubmodules(source)
}

// eachSubmodule visits the submodules that have files, however deep.
func (r runner) eachSubmodule(visit func(sub runner) error) error {
	commits, err := r.submodules()
	for path := range commits {
		if sub := r.in(r.ctx, filepath.Join(r.dir, path)); err == nil && sub.isTop() {
			if err = visit(sub); err == nil {
				err = sub.eachSubmodule(visit)
			}
		}
	}
	return err
}

// unpushed reports whether a submodule has commits that exist nowhere else.
func (r runner) unpushed() (bool, error) {
	commit, err := r.ask("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--branches", "--not", "--remotes", givenRef, "--")
	return commit != "", err
}

// unpushedSubmodule returns the path of such a submodule, or "".
func (r runner) unpushedSubmodule() (path string, err error) {
	err = r.eachSubmodule(func(sub runner) error {
		unpushed, err := sub.unpushed()
		if unpushed {
			path = filepath.ToSlash(strings.TrimPrefix(sub.dir, r.dir)[1:])
		}
		return err
	})
	return path, err
}

// dropSubmodules removes those that a tree no longer has, unless they hold work.
// Git would leave their files, and the next commit would bring them back.
func (r repository) dropSubmodules(tree string) error {
	edits, err := r.edits([]Span{{"HEAD", tree}}, ".")
	for _, e := range edits {
		sub := r.in(r.ctx, r.file(e.path))
		if !e.from.submodule() || e.to.submodule() || !sub.isTop() {
			continue
		}
		dirty, statusErr := sub.ask("status", "--porcelain", "--untracked-files=normal")
		unpushed, listErr := sub.unpushed()
		if err = cmp.Or(err, statusErr, listErr); err == nil && dirty == "" && !unpushed {
			err = removeAll(sub.dir)
		}
	}
	return err
}
