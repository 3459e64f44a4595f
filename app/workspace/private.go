package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A checkout is a folder in the data folder with a private repository: a task's
// worktree, or a throwaway. Its runner is the person's git, on these files and their index.
type checkout struct {
	repository
	// home holds the private repository, gitDir, and what Agentco notes about it.
	home, gitDir string
	// private runs git in that repository. It must not be given a command that reads or writes files.
	private runner
	// stored is the person's work tree with the store, for what must work while the folder is missing.
	stored repository
	// confined is set while a sandbox can write it. Git then enters no repository that is nested in it.
	confined bool
}

func (g Git) homeOf(root string) string {
	return filepath.Join(canonical(g.Data), "repositories", filepath.Base(root))
}

// openCheckout returns the checkout at root of the repository that a workspace is in. It need not have been made.
func (g Git) openCheckout(ctx context.Context, workspace, root string) (checkout, error) {
	r, err := g.open(ctx, workspace)
	if err != nil {
		return checkout{}, err
	}
	return r.checkoutAt(root)
}

func (r repository) checkoutAt(root string) (checkout, error) {
	root = canonical(root)
	c := checkout{repository: r, stored: r, home: r.homeOf(root)}
	c.confined = exists(filepath.Join(c.home, confinedFile))
	c.gitDir = filepath.Join(c.home, "git")
	c.dir, c.index = root, filepath.Join(c.gitDir, "index")
	c.runner = c.with("GIT_DIR="+r.own, "GIT_WORK_TREE="+root, "GIT_INDEX_FILE="+c.index, alternates(r.objects(), c.gitPath("objects"))).
		configured("core.splitIndex=false", "core.untrackedCache=false", "index.sparse=false")
	c.private = c.privateRunner()
	c.Wary = c.Wary || exists(filepath.Join(c.home, waryFile))
	if !c.Wary {
		return c, nil
	}
	programs, err := r.programsInPersonsFolder(root)
	c.runner = c.configured(programs...)
	return c, err
}

func (c checkout) privateRunner() runner {
	return c.in(c.ctx, c.home).with("GIT_DIR="+c.gitDir, "GIT_COMMON_DIR="+c.gitDir, "GIT_NO_LAZY_FETCH=1")
}

func (c checkout) gitPath(name string) string {
	return filepath.Join(c.gitDir, filepath.FromSlash(name))
}

// create makes the private repository, with copies of the person's hooks. It has no commit yet.
func (c checkout) create() error {
	config := c.formatConfig() + "[include]\n\tpath = inherited\n[core]\n\tbare = false\n\tlogAllRefUpdates = true\n\twarnAmbiguousRefs = false\n\tlongpaths = true\n" +
		"[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n"
	if err := removeAll(c.home); err != nil {
		return err
	}
	for _, folder := range []string{c.dir, c.gitPath("refs/heads"), c.gitPath("hooks"), c.gitPath("objects")} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
	}
	if err := writeFiles(c.gitDir, map[string]string{"config": config, "HEAD": "ref: refs/heads/none\n"}); err != nil {
		return err
	}
	if err := c.borrowObjects(); err != nil {
		return err
	}
	hooks := filepath.Join(c.common, "hooks")
	entries, _ := os.ReadDir(hooks)
	for _, entry := range entries {
		// A hook that is a link is copied as the file that it leads to.
		if !strings.HasSuffix(entry.Name(), ".sample") {
			if err := copyTree(canonical(filepath.Join(hooks, entry.Name())), c.gitPath("hooks/"+entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c checkout) borrowObjects() error {
	return writeFile(c.gitPath("objects/info/alternates"), filepath.ToSlash(c.objects())+"\n")
}

// connect joins the folder to its private repository, and that to the person's, wherever each is now.
func (c checkout) connect() error {
	way, err := filepath.Rel(c.dir, c.gitDir)
	if err != nil {
		return err
	}
	link := filepath.Join(c.dir, ".git")
	if info, err := os.Lstat(link); err == nil && info.IsDir() {
		return fmt.Errorf("%s has become a folder, which cuts the working copy off from its repository: move it away", link)
	}
	if err := writeFile(link, "gitdir: "+filepath.ToSlash(way)+"\n"); err != nil {
		return err
	}
	return c.borrowObjects()
}

// unlock removes the locks that a killed git has left.
func (c checkout) unlock(branch string) {
	for _, name := range []string{"index", "HEAD", "ORIG_HEAD", "packed-refs", "config", heads + branch} {
		_ = os.Remove(c.gitPath(name + ".lock"))
	}
}

// gitsOwn are the folders in a repository that git or Git LFS keep for each one.
var gitsOwn = []string{
	"branches", "hooks", "info", "lfs", "logs", "modules", "objects", "rebase-apply", "rebase-merge", "refs", "reftable", "remotes", "rr-cache", "sequencer", "worktrees",
}

// inherit makes the private repository behave as the person's does now. It hides some paths from git there.
func (c checkout) inherit(hidden []string) error {
	if err := c.inheritConfig(); err != nil {
		return err
	}
	return c.inheritFiles(hidden)
}

// inheritFiles is the part of inherit that is not configuration.
func (c checkout) inheritFiles(hidden []string) error {
	exclude := []string{readFile(filepath.Join(c.common, "info", "exclude"))}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?")
	for _, path := range hidden {
		exclude = append(exclude, "/"+literal.Replace(path))
	}
	if err := writeFile(c.gitPath("info/exclude"), strings.Join(exclude, "\n")+"\n"); err != nil {
		return err
	}
	for name, folder := range map[string]string{"info/attributes": c.common, "shallow": c.common, "info/sparse-checkout": c.own} {
		if text := readFile(filepath.Join(folder, name)); text != "" {
			if err := writeFile(c.gitPath(name), text); err != nil {
				return err
			}
		}
	}
	// A filter may keep its keys in the repository, as git-crypt does.
	for _, folder := range slices.Compact([]string{c.common, c.own}) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if entry.IsDir() && !slices.Contains(gitsOwn, entry.Name()) {
				relink(filepath.Join(folder, entry.Name()), c.gitPath(entry.Name()))
			}
		}
	}
	return nil
}

// relink makes a link where there is nothing, or a link. A system that has no links does without.
func relink(target, link string) {
	if _, err := os.Readlink(link); err == nil {
		_ = os.Remove(link)
	}
	_ = os.MkdirAll(filepath.Dir(link), 0o777)
	_ = os.Symlink(target, link)
}

// notInherited begin the keys that describe the person's repository itself, or its index.
var notInherited = []string{
	"core.repositoryformatversion", "core.bare", "core.worktree", "core.fsmonitor", "core.splitindex", "core.untrackedcache",
	"extensions.", "include.", "includeif.", "index.",
}

// inheritConfig copies what git's configuration has in the person's repository and lacks
// in the private one. That includes what their global one says only for some folders, such as their address at work.
func (c checkout) inheritConfig() error {
	theirs, err := c.person.configEntries()
	if err != nil {
		return err
	}
	own, err := c.private.configEntries()
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, entry := range theirs {
		shared := entry.scope != "local" && entry.scope != "worktree" && slices.Contains(own, entry)
		if !shared && !slices.ContainsFunc(notInherited, func(prefix string) bool { return strings.HasPrefix(entry.key, prefix) }) {
			text.WriteString(entry.String())
		}
	}
	return writeFile(c.gitPath("inherited"), text.String())
}

type configEntry struct{ scope, key, value string }

func (r runner) configEntries(options ...string) (entries []configEntry, err error) {
	fields, err := r.asPerson().list(append([]string{"config", "--list", "-z", "--show-scope"}, options...)...)
	for pair := range slices.Chunk(fields, 2) {
		key, value, hasValue := strings.Cut(pair[len(pair)-1], "\n")
		if !hasValue {
			value = "true"
		}
		entries = append(entries, configEntry{pair[0], key, value})
	}
	return entries, err
}

// String writes the entry as a section of a configuration file.
func (e configEntry) String() string {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	first, last := strings.Index(e.key, "."), strings.LastIndex(e.key, ".")
	section := e.key[:first]
	if first < last {
		section += ` "` + quoted(e.key[first+1:last]) + `"`
	}
	return fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", section, e.key[last+1:], quoted(e.value))
}

// remove deletes the folder and its repository. The folder goes last, since the next clean-up finds the rest only by it.
func (g Git) remove(root string) error {
	home := g.homeOf(root)
	_ = os.Remove(filepath.Join(home, stateFile))
	_ = os.Chmod(root, 0o700)
	if err := removeAll(home); err != nil {
		return fmt.Errorf("the working copy in %s could not be removed: %w", root, err)
	}
	if err := os.RemoveAll(g.cacheOf(root)); err != nil {
		return fmt.Errorf("the working copy in %s could not be removed: %w", root, err)
	}
	if err := removeAll(root); err != nil {
		return fmt.Errorf("the working copy in %s could not be removed: %w", root, err)
	}
	return nil
}
