package workspace

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// A set-up and a check run the project's own code, which an agent may have written. So what they have made serves
// another tree only once theirs has landed on the target.

// A Recipe says how a checkout is set up.
type Recipe struct {
	// Command is "" if there is no set-up.
	Command string
	// Inputs are the paths, folders and patterns on which it depends, from the workspace's folder. With none it depends on every file.
	Inputs []string
	// Copy names the files that are copied in, as Worktree.Copy does.
	Copy []string
	// Sandboxed is set if it runs in a sandbox, which has caches and a home of its own.
	Sandboxed bool
	// Task is set if what it makes can serve only that task.
	Task string
	// Target is the ref on which work lands.
	Target string
	// Anew keeps nothing of an earlier set-up or build.
	Anew bool
}

// setUpRecord says what a set-up ran on. Key is a digest of all on which its result depends, or "" if there was none.
type setUpRecord struct {
	Tree, Key string
	At        time.Time
	// Config is the ownConfig that it began with.
	Config string
}

// setUpLasts bounds how long a set-up is used, since it also depends on programs and registries that change unseen.
const setUpLasts = 7 * 24 * time.Hour

// warmUp takes back the files that are parked, less those that a commit cannot use. It returns what the checkout then has.
func (c checkout) warmUp(parked warmth, commit string, recipe Recipe) (warmth, error) {
	versions, err := c.versionsIn(commit)
	if err != nil {
		return warmth{}, err
	}
	if taken, err := c.unpark(&parked, versions); !taken || err != nil {
		return warmth{}, err
	}
	if parked.SetUp.Key == "" && parked.Built == "" {
		return warmth{}, nil
	}
	w, err := c.usable(parked, commit, versions, recipe)
	if err != nil {
		return w, err
	}
	if parked.Built != w.Built {
		if err := c.dropManifest(builtFile); err != nil {
			return w, err
		}
	}
	if parked.SetUp.Key != w.SetUp.Key {
		return w, c.dropManifest(setUpFile)
	}
	return w, nil
}

// usable returns those of a parked set-up and build that serve a commit.
func (c checkout) usable(parked warmth, commit string, versions map[string]version, recipe Recipe) (w warmth, err error) {
	wanted, err := c.setUpOf(commit, versions, recipe)
	if err != nil {
		return w, err
	}
	// A set-up expects a folder without leftovers, so a build stays only with the set-up that it was made on.
	if recipe.Anew || wanted.Key != parked.SetUp.Key || wanted.Key != "" && time.Since(parked.SetUp.At) > setUpLasts {
		return w, nil
	}
	ofOtherTree := wanted.Key != "" && parked.SetUp.Tree != wanted.Tree
	var landed []string
	if ofOtherTree || parked.Built != "" {
		// A target that has no commit yet has no trees either.
		landed, _ = c.person.lines("log", "--first-parent", "--max-count=1000", "--format=%T", "--end-of-options", recipe.Target, "--")
	}
	if ofOtherTree && !slices.Contains(landed, parked.SetUp.Tree) {
		return w, nil
	}
	w.SetUp, w.Inherited = parked.SetUp, wanted.Key != ""
	if !slices.Contains(landed, parked.Built) {
		return w, nil
	}
	// Few build tools remove what they once made of a file that is gone, and a check could pass thanks to that.
	gone, err := c.list("diff-tree", "-r", "-z", "--name-only", "--diff-filter=D", parked.Built, commit)
	if err != nil || len(gone) > 0 {
		return w, err
	}
	w.Built, w.Inherited = parked.Built, true
	return w, nil
}

// setUpOf describes a set-up of a commit that would begin now.
func (c checkout) setUpOf(commit string, versions map[string]version, recipe Recipe) (setUpRecord, error) {
	if recipe.Command == "" {
		return setUpRecord{}, nil
	}
	tree, err := c.treeOf(commit)
	if err != nil {
		return setUpRecord{}, err
	}
	var patterns []string
	for _, input := range recipe.Inputs {
		pattern := path.Join(literally(c.below), filepath.ToSlash(input))
		patterns = append(patterns, pattern, pattern+"/**", literally(path.Join(c.below, filepath.ToSlash(input))))
	}
	inputs := digestOfMatches(versions, patterns)
	if inputs == "" {
		// Inputs that name no file are a mistake, which must not make a set-up last for ever.
		inputs = tree
	}
	conditions, err := c.conditionsOf(recipe)
	return setUpRecord{Tree: tree, Key: digest(conditions + inputs), At: time.Now()}, err
}

// literally returns the pattern that matches only a path.
func literally(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(path)
}

// digestOfMatches is a digest of the files that some patterns match, or "" if there are none.
func digestOfMatches(versions map[string]version, patterns []string) string {
	var records []string
	for name, v := range versions {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }) {
			records = append(records, v.record(name))
		}
	}
	if len(records) == 0 {
		return ""
	}
	slices.Sort(records)
	return digest(strings.Join(records, "\x00"))
}

// conditionsOf is a digest of what a command's result depends on besides the repository's files.
func (c checkout) conditionsOf(recipe Recipe) (string, error) {
	var text strings.Builder
	fmt.Fprintf(&text, "%q %q %t %q", recipe.Command, c.below, recipe.Sandboxed, recipe.Task)
	for _, variable := range c.Env {
		if strings.HasPrefix(strings.ToUpper(variable), "PATH=") {
			text.WriteString(variable)
		}
	}
	copies, err := c.toCopy(recipe.Copy, nil)
	if err != nil {
		return "", err
	}
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		if info, err := os.Stat(filepath.Join(c.person.dir, name)); err == nil {
			fmt.Fprintln(&text, name, stampOf(info))
		}
	}
	return digest(text.String()), nil
}

// beginSetUp notes that a set-up is about to run in a checkout in which nothing else has happened.
func (c checkout) beginSetUp(commit string, recipe Recipe) error {
	versions, err := c.versionsIn(commit)
	if err != nil {
		return err
	}
	// What a set-up makes in a submodule is not followed.
	if hasSubmodules(versions) {
		return nil
	}
	pending, err := c.setUpOf(commit, versions, recipe)
	if err != nil {
		return err
	}
	pending.Config = c.ownConfig()
	return c.changeWarmth(func(w *warmth) { w.Pending = pending })
}

// ownConfig is a digest of the private repository's configuration, which no warm folder keeps.
// It leaves out the path of the hooks, which Husky sets at each install to what the person's repository has.
func (c checkout) ownConfig() string {
	entries, _ := c.private.configEntries("--file", c.gitPath("config"), "--no-includes")
	return digest(fmt.Sprint(slices.DeleteFunc(entries, func(entry configEntry) bool { return entry.key == "core.hookspath" })))
}

func hasSubmodules(versions map[string]version) bool { return !versions[".gitmodules"].absent() }

// sealSetUp follows the end of a set-up. If reusable, it notes each file that this has made, for a later checkout.
func (c checkout) sealSetUp(reusable bool, copied []string) error {
	w, err := c.readWarmth()
	if err != nil || w.Pending.Key == "" {
		return err
	}
	pending := w.Pending
	w.Pending = setUpRecord{}
	reusable = reusable && pending.Config == c.ownConfig()
	// A set-up whose files cannot all be listed has still done its job.
	if _, untracked, err := c.listFiles(); err == nil && reusable {
		if err := c.writeManifest(setUpFile, c.manifestOf(untracked.withoutCopies(copied))); err != nil {
			return err
		}
		w.SetUp = pending
	}
	return writeJSON(c.notePath(warmthFile), w)
}
