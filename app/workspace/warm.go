package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors/disk"
)

// A checkout that is done with is kept warm, so that the next one need not begin from nothing.
//
// Park takes out of it whatever was done there, and moves it aside. Two kinds of untracked files stay: those of a
// set-up, and those of a check that has passed (warm_reuse.go). The next checkout with the same root takes them back.
// The root must be the same, since virtual environments and build caches name their own path.

// These are in the folder of a checkout's notes, which is in its home while it is in use and moves aside with its files.
const (
	warmthFile = "warmth.json"
	// cleanIndexFile is the index as it was after the checkout. An agent can write the one in use.
	cleanIndexFile = "index"
	// setUpFile and builtFile are manifests.
	setUpFile, builtFile = "set-up", "built"
	parkedFolder         = "files"
)

// warmth says where the files of a checkout have come from.
type warmth struct {
	// Commit is what was checked out, and Rules a digest of all that decides how git writes its files.
	Commit, Rules string
	// SetUp made the files that setUpFile lists. Pending is the one that is running.
	SetUp, Pending setUpRecord
	// Built is the tree whose check made the files that builtFile lists. Passed is one whose check has passed here since.
	Built, Passed string
	// Inherited is set while it has a set-up or a build from an earlier use.
	Inherited bool
	// Bytes is its size when it was parked.
	Bytes int64
}

// WarmDir has the checkouts that are parked, each under the name of its root.
func (g Git) WarmDir() string { return filepath.Join(canonical(g.Data), "warm") }

func (g Git) parkingOf(root string) string { return filepath.Join(g.WarmDir(), filepath.Base(root)) }

func (c checkout) notePath(name string) string { return filepath.Join(c.home, "warm", name) }

func (c checkout) readWarmth() (w warmth, err error) {
	err = readJSON(c.notePath(warmthFile), &w)
	if errors.Is(err, fs.ErrNotExist) {
		return warmth{}, nil
	}
	return w, err
}

func (c checkout) changeWarmth(change func(*warmth)) error {
	w, err := c.readWarmth()
	if err != nil {
		return err
	}
	change(&w)
	return writeJSON(c.notePath(warmthFile), w)
}

// Parked returns the size of what is parked for a root, and whether anything is.
func (g Git) Parked(root string) (bytes int64, found bool) {
	var w warmth
	err := readJSON(filepath.Join(g.parkingOf(root), warmthFile), &w)
	return w.Bytes, err == nil
}

// DropParked removes what is parked under a name, unless wanted says otherwise. Nobody can take it while wanted runs.
func (g Git) DropParked(ctx context.Context, name string, wanted func() (bool, error)) error {
	done, err := lockPath(ctx, g.homeOf(name))
	if err != nil {
		return err
	}
	defer done()
	if keep, err := wanted(); keep || err != nil {
		return err
	}
	return g.removeParked(name)
}

func (g Git) removeParked(root string) error {
	// Without its notes, the rest is of no use to anyone.
	_ = os.Remove(filepath.Join(g.parkingOf(root), warmthFile))
	return removeAll(g.parkingOf(root))
}

// ParkThrowaway parks a throwaway, unless inUse says that it has been taken again. Nobody can take it while inUse runs.
func (g Git) ParkThrowaway(ctx context.Context, workspace, root string, inUse func() (bool, error)) error {
	root = canonical(root)
	done, err := lockPath(ctx, g.homeOf(root))
	if err != nil {
		return err
	}
	defer done()
	if used, err := inUse(); used || err != nil {
		return err
	}
	c, err := g.openCheckout(ctx, workspace, root)
	if err != nil {
		// Its repository is gone.
		return g.Discard(root)
	}
	return c.parkThrowaway()
}

func (c checkout) parkThrowaway() error {
	var made throwaway
	if c.readState(&made) != nil {
		return c.Discard(c.dir)
	}
	// Of what a check has made, only the files that git ignores are a build.
	if w, _ := c.readWarmth(); w.Passed != "" && c.clean(made) != nil {
		return c.Discard(c.dir)
	}
	if err := c.dropLinked(); err != nil {
		return err
	}
	return c.park(made.Target, made.Copied)
}

// park removes the checkout, and keeps its files warm if it can.
// target is the ref on which its work lands, and copied are those that it was given from the person's folder.
func (c checkout) park(target string, copied []string) error {
	// From here on, a crash leaves a checkout that is half made.
	if err := writeFile(filepath.Join(c.home, makingFile), ""); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(c.home, stateFile))
	// One that cannot be kept only costs the next task time.
	_ = c.moveAside(target, copied)
	return c.remove(c.dir)
}

func (c checkout) moveAside(target string, copied []string) error {
	w, err := c.readWarmth()
	if err != nil || w.Commit == "" || c.confined || !hasFiles(c.dir) {
		return err
	}
	versions, err := c.versionsIn(w.Commit)
	if err != nil {
		return err
	}
	// A submodule's files would be taken for a part of the build, and one that it loses would go unseen.
	if hasSubmodules(versions) {
		w.Passed = ""
	}
	if err := c.scrub(&w, copied); err != nil {
		return err
	}
	if err := c.removeUnlanded(versions, target); err != nil {
		return err
	}
	w.Rules, err = c.checkoutRules(versions)
	if err != nil {
		return err
	}
	if err := writeJSON(c.notePath(warmthFile), w); err != nil {
		return err
	}
	if err := c.removeParked(c.dir); err != nil {
		return err
	}
	if err := os.MkdirAll(c.WarmDir(), 0o700); err != nil {
		return err
	}
	if err := disk.Rename(c.dir, c.notePath(parkedFolder)); err != nil {
		return err
	}
	return disk.Rename(c.notePath(""), c.parkingOf(c.dir))
}

// unpark gives a checkout that has just been created the files that are parked for it. It reports false if there are none that
// a commit with these versions can use.
func (c checkout) unpark(w *warmth, versions map[string]version) (bool, error) {
	rules, err := c.checkoutRules(versions)
	if err != nil {
		return false, err
	}
	if rules != w.Rules {
		return false, c.removeParked(c.dir)
	}
	// Windows moves no folder in which a program has a file open. The task then starts cold.
	if disk.Rename(c.parkingOf(c.dir), c.notePath("")) != nil {
		return false, nil
	}
	if err := removeAll(c.dir); err != nil {
		return false, err
	}
	if err := disk.Rename(c.notePath(parkedFolder), c.dir); err != nil {
		return false, err
	}
	return true, disk.Rename(c.notePath(cleanIndexFile), c.index)
}

// checkoutRules is a digest of what decides the bytes that git writes for a file. Git writes no file again because that has changed.
func (c checkout) checkoutRules(versions map[string]version) (string, error) {
	config, err := c.person.configEntries()
	if err != nil {
		return "", err
	}
	var rules strings.Builder
	fmt.Fprintln(&rules, c.Store, c.common, c.dir, readFile(filepath.Join(c.common, "info", "attributes")), readFile(filepath.Join(c.own, "info", "sparse-checkout")))
	for _, entry := range config {
		if section, _, _ := strings.Cut(entry.key, "."); section == "core" || section == "filter" || section == "lfs" {
			rules.WriteString(entry.String())
		}
	}
	rules.WriteString(digestOfMatches(versions, []string{"**/.gitattributes", ".lfsconfig", ".gitmodules"}))
	return digest(rules.String()), nil
}

// checkOut fills a checkout that has just been created with a commit's files, from those that are parked for it if it can.
// It reports whether those have brought a set-up that is as good as a new one.
func (c checkout) checkOut(commit string, recipe Recipe) (setUp bool, err error) {
	var parked, w warmth
	if readJSON(filepath.Join(c.parkingOf(c.dir), warmthFile), &parked) == nil {
		w, err = c.warmUp(parked, commit, recipe)
		if err != nil {
			return false, err
		}
	}
	if err := c.connect(); err != nil {
		return false, err
	}
	if err := c.trustingNoFile().do("read-tree", "--reset", "-u", commit); err != nil {
		return false, err
	}
	w.Commit = commit
	if err := writeJSON(c.notePath(warmthFile), w); err != nil {
		return false, err
	}
	return w.SetUp.Key != "", copyFile(c.index, c.notePath(cleanIndexFile))
}

// trustingNoFile has git take any difference from its index for a change, whatever the person has configured.
func (c checkout) trustingNoFile() runner {
	return c.configured("core.trustctime=true", "core.checkStat=default")
}
