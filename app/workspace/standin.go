package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// In one of the person's own folders, a sandbox does not get their repository. It gets a stand-in
// at the same place: a private one that borrows their objects, with copies of their refs, index and stash.
// When the sandbox has ended, standin_end.go brings back what it did on its own branch.

// standInStart is where the person's repository stood when its stand-in was made.
type standInStart struct {
	// Borrowed is a link to the person's git folder, under which the stand-in finds their objects.
	Borrowed string
	// Head is the branch that was checked out, and Tip its commit. Branch is Head, or else the branch of a rebase.
	Head, Tip, Branch string
	Stash             []stashEntry
	// Operation is a digest of git's operation that was under way.
	Operation string
	// Signs is set if the person signs their commits.
	Signs bool
}

type stashEntry struct{ Commit, Message string }

// operationFiles are those in which git keeps an operation that is under way.
var operationFiles = []string{
	"MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "sequencer", "rebase-merge", "rebase-apply",
	"BISECT_START", "BISECT_LOG", "BISECT_NAMES", "BISECT_TERMS", "BISECT_EXPECTED_REV", "BISECT_ANCESTORS_OK", "refs/bisect",
}

// startIndex, beside a stand-in, is the index that it began with.
const startIndex = "index-at-start"

// standInOf returns the stand-in of a guard. Its runner is the person's git, which also sees the stand-in's objects.
func (r repository) standInOf(holder string) checkout {
	c := checkout{repository: r, home: r.guardPath(holder, "repository")}
	c.gitDir = filepath.Join(c.home, "git")
	c.runner = r.with(alternates(c.gitPath("objects")))
	c.private = c.privateRunner()
	if c.own == c.common {
		c.own = r.guardPath(holder, "borrowed")
	}
	c.common = r.guardPath(holder, "borrowed")
	return c
}

// makeStandIn makes one and adds it to a view. It returns the person's configuration.
func (r repository) makeStandIn(holder string, writable bool, view *View, kept *guard) (config []configEntry, err error) {
	c := r.standInOf(holder)
	relink(r.common, c.common)
	if err := c.create(); err != nil {
		return nil, err
	}
	start := &standInStart{Borrowed: c.common, Operation: operationDigest(r.own)}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		config, err = r.person.configEntries()
		return err
	})
	reads.Go(func() error { return c.mirrorRefs("") })
	reads.Go(func() (err error) {
		start.Stash, err = r.person.stash()
		return err
	})
	reads.Go(func() (err error) {
		start.Head, start.Tip, err = r.person.position()
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	start.Branch = cmp.Or(start.Head, firstLine(filepath.Join(r.own, "rebase-merge", "head-name")), firstLine(filepath.Join(r.own, "rebase-apply", "head-name")))
	if err := c.copyState(r.own, start); err != nil {
		return nil, err
	}
	if err := c.inheritFiles(nil); err != nil {
		return nil, err
	}
	// What is committed here meets no hooks later, as the work in a worktree does.
	if err := c.confineConfig(view, config, true); err != nil {
		return nil, err
	}
	hooksPath := ""
	for _, entry := range config {
		switch entry.key {
		case "core.hookspath":
			hooksPath = strings.Replace(entry.value, "~/", r.getenv("HOME")+"/", 1)
		case "commit.gpgsign":
			start.Signs = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(entry.value))
		}
	}
	c.showHooks(view, hooksPath)
	kept.GitDir, kept.StandIn = c.gitDir, start
	return config, c.showStandIn(r, holder, writable, view)
}

// position returns the branch that is checked out, and the commit of HEAD. Either may be "".
func (r runner) position() (head, tip string, err error) {
	head, err = r.head()
	if err != nil {
		return "", "", err
	}
	tip, err = r.resolve("HEAD")
	return head, tip, err
}

// stash returns its entries, oldest first.
func (r runner) stash() (entries []stashEntry, err error) {
	lines, err := r.lines("log", "--walk-reflogs", "--ignore-missing", "--format=%H %gs", "refs/stash", "--")
	for _, line := range slices.Backward(lines) {
		commit, message, _ := strings.Cut(line, " ")
		entries = append(entries, stashEntry{commit, message})
	}
	return entries, err
}

// copyState gives the stand-in the HEAD, index, stash and unfinished operation of the person's git folder.
func (c checkout) copyState(theirs string, start *standInStart) error {
	shared, _ := fs.Glob(os.DirFS(theirs), "sharedindex.*")
	for _, name := range slices.Concat(operationFiles, shared, []string{"index", "ORIG_HEAD"}) {
		if err := copyTree(filepath.Join(theirs, name), c.gitPath(name)); err != nil {
			return err
		}
	}
	if err := copyFile(c.gitPath("index"), filepath.Join(c.home, startIndex)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files := map[string]string{"HEAD": start.Tip + "\n"}
	if start.Head != "" {
		files["HEAD"] = "ref: " + start.Head + "\n"
	}
	for _, entry := range start.Stash {
		before := cmp.Or(strings.TrimSpace(files["refs/stash"]), strings.Repeat("0", len(entry.Commit)))
		files["logs/refs/stash"] += fmt.Sprintf("%s %s Agentco <%s> 1 +0000\t%s\n", before, entry.Commit, ownAddress, entry.Message)
		files["refs/stash"] = entry.Commit + "\n"
	}
	return writeFiles(c.gitDir, files)
}

// showStandIn puts the stand-in where the person's repository is, and shows what it borrows.
func (c checkout) showStandIn(theirs repository, holder string, writable bool, view *View) error {
	at := c.file(".git")
	if info, err := os.Lstat(at); err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return fmt.Errorf("%s is a link, which a sandbox cannot cover: replace it with a file that says \"gitdir: %s\"", at, theirs.own)
	} else if !info.IsDir() {
		link := filepath.Join(c.home, "link")
		view.Overlays = append(view.Overlays, Overlay{Path: at, Source: link})
		if err := writeFile(link, "gitdir: "+c.gitDir+"\n"); err != nil {
			return err
		}
		at = c.gitDir
	}
	view.Overlays = append(view.Overlays, c.gitDirOverlays(at, writable)...)
	// Submodules find their repositories here.
	if modules := filepath.Join(theirs.own, "modules"); isPlain(modules) {
		view.Overlays = append(view.Overlays, Overlay{Path: filepath.Join(at, "modules"), Source: modules})
		if err := os.Mkdir(c.gitPath("modules"), 0o777); err != nil {
			return err
		}
		if err := c.coverLogins(view, holder, modules, filepath.Join(at, "modules")); err != nil {
			return err
		}
	}
	for _, path := range append(c.borrowed(), c.linkedFolders()...) {
		if !isWithin(c.common, path) {
			view.Read = append(view.Read, path)
		} else if exists(path) {
			view.Overlays = append(view.Overlays, Overlay{Path: path, Source: canonical(path)})
		}
	}
	return nil
}

// operationDigest changes whenever the operation that is under way in a git folder does. It is "" if there is none.
func operationDigest(gitDir string) string {
	if underway(gitDir) == nil {
		return ""
	}
	var all strings.Builder
	for _, name := range operationFiles {
		_ = fs.WalkDir(os.DirFS(gitDir), name, func(path string, _ fs.DirEntry, _ error) error {
			text := readFile(filepath.Join(gitDir, path))
			// Disarming changes the steps that are to come.
			if base := filepath.Base(path); text != "" && !slices.Contains([]string{"git-rebase-todo", "strategy", "update-refs"}, base) {
				all.WriteString(path + "\x00" + text)
			}
			return nil
		})
	}
	return digest(all.String())
}
