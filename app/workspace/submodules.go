package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

// checkOutSubmodules fills the submodules from the person's copies.
func (c checkout) checkOutSubmodules() error {
	if !exists(c.file(".gitmodules")) {
		return nil
	}
	// Fetching one that the person lacks takes its address, which may be relative to their remote's.
	if err := c.inheritConfig(); err != nil {
		return err
	}
	return c.fillSubmodules(c.person.dir)
}

func (r runner) fillSubmodules(source string) error {
	commits, err := r.submodules()
	if err != nil {
		return err
	}
	for path, commit := range commits {
		if err := r.fillSubmodule(path, commit, source); err != nil {
			return fmt.Errorf("the submodule %s could not be checked out: %w", path, err)
		}
	}
	return r.ctx.Err()
}

// fillSubmodule checks out a commit at path. source is the person's checkout of r.
func (r runner) fillSubmodule(path, commit, source string) error {
	sub, theirs := r.in(r.ctx, filepath.Join(r.dir, path)), filepath.Join(source, path)
	switch {
	case canonical(sub.dir) != sub.dir:
		return nil // A link stands in its place.
	case sub.isTop():
	case r.in(r.ctx, theirs).isTop():
		if err := sub.cloneCopy(theirs); err != nil {
			return err
		}
	case r.Wary && !r.sameSubmodules(source):
		return nil
	default:
		// One that the person lacks too, and that is out of reach, stays empty as it is for them.
		active := r.in(r.ctx, r.dir).configured("submodule.active=.").with("GIT_LITERAL_PATHSPECS=0")
		if active.do("submodule", "update", "--checkout", "--", ":(literal)"+path) != nil || !sub.isTop() {
			return nil
		}
	}
	return sub.moveTo(commit, theirs)
}

// sameSubmodules reports whether each submodule that a work tree names has the path and the address that it has in another.
func (r runner) sameSubmodules(other string) bool {
	ours, err := r.in(r.ctx, r.dir).configEntries("--file", filepath.Join(r.dir, ".gitmodules"), "--no-includes")
	theirs, _ := r.in(r.ctx, r.dir).configEntries("--file", filepath.Join(other, ".gitmodules"), "--no-includes")
	return err == nil && !slices.ContainsFunc(ours, func(entry configEntry) bool { return !slices.Contains(theirs, entry) })
}

// overlookSubmodules keeps "git add" out of them. It would ask each for its status, under that one's own configuration.
func (r runner) overlookSubmodules() error {
	commits, err := r.submodules()
	if err != nil {
		return err
	}
	return r.each(slices.Collect(maps.Keys(commits)), "update-index", "--assume-unchanged", "-z", "--stdin")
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
	origin := "origin"
	if r.Wary {
		// The agent may have changed where its own leads.
		origin, _ = r.in(r.ctx, source).lookup("config", "remote.origin.url")
	}
	for _, remote := range []string{source, origin} {
		if found, _ := r.resolve(commit); found == "" && remote != "" {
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
	return r.fillSubmodules(source)
}

// eachSubmodule visits the submodules that have files, however deep.
func (r runner) eachSubmodule(visit func(sub runner) error) error {
	if !exists(filepath.Join(r.dir, ".gitmodules")) {
		return nil
	}
	commits, err := r.submodules()
	if err != nil {
		return err
	}
	for path := range commits {
		sub := r.in(r.ctx, filepath.Join(r.dir, path))
		if !sub.isTop() || canonical(sub.dir) != sub.dir {
			continue
		}
		if err := visit(sub); err != nil {
			return err
		}
		if err := sub.eachSubmodule(visit); err != nil {
			return err
		}
	}
	return nil
}

// unpushed reports whether some revisions of a submodule have commits that exist nowhere else.
func (r runner) unpushed(revisions ...string) (bool, error) {
	commit, err := r.ask(slices.Concat([]string{"rev-list", "--max-count=1", "--ignore-missing"}, revisions, []string{"--not", "--remotes", givenRef, "--"})...)
	return commit != "", err
}

// unmovedSubmodules returns the index's records of the submodules that are still where Agentco put them. After
// a rebase the index may have later commits for those, and reading their folders would take that back.
func (r runner) unmovedSubmodules() (records []string, err error) {
	if !exists(filepath.Join(r.dir, ".gitmodules")) {
		return nil, nil
	}
	commits, err := r.submodules()
	for path, commit := range commits {
		sub := r.in(r.ctx, filepath.Join(r.dir, path))
		if !sub.isTop() {
			continue
		}
		head, _ := sub.resolve("HEAD")
		if given, _ := sub.resolve(givenRef); head == given {
			records = append(records, version{submoduleMode, commit}.record(path))
		}
	}
	return records, err
}

// dropSubmodules removes those that a tree no longer has, unless they hold work.
// Git would leave their files, and the next commit would bring them back.
func (r repository) dropSubmodules(edits []edit) error {
	for _, e := range edits {
		sub := r.in(r.ctx, r.file(e.path))
		if !e.from.submodule() || e.to.submodule() || !sub.isTop() {
			continue
		}
		dirty, err := sub.ask("status", "--porcelain", "--untracked-files=normal")
		if err != nil {
			return err
		}
		unpushed, err := sub.unpushed("HEAD", "--branches")
		if err != nil {
			return err
		}
		if dirty != "" || unpushed {
			continue
		}
		if err := removeAll(sub.dir); err != nil {
			return err
		}
	}
	return nil
}
