package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	checkpointRefs    = "refs/checkpoints/"
	checkpointSubject = "Agentco checkpoint"
)

// Checkpoint records the files of one of the person's folders, untracked but not
// ignored ones included, and returns the id of a commit in the store that has them.
// name is the run's id, a slash and a word; repeating a name replaces it.
func (g Git) Checkpoint(ctx context.Context, dir, name string) (id string, err error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	if err := r.refuseIgnored(); err != nil {
		return "", err
	}
	return r.checkpoint(name)
}

func (r repository) checkpoint(name string) (id string, err error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q cannot name a checkpoint", name)
	}
	index := filepath.Join(r.cacheOf(r.dir), "index-"+digest(r.Store+r.below))
	done, err := lockPath(r.ctx, index)
	if err != nil {
		return "", err
	}
	defer done()
	ref, memo := checkpointRefs+name, index+".last"
	origin := r.indexStamp()
	last, known := strings.CutPrefix(firstLine(memo), origin)
	// The memo says which commit the index holds, so it is away while the index may change.
	for _, file := range []string{memo, index + ".lock", r.storePath(ref + ".lock")} {
		_ = os.Remove(file)
	}
	private := r
	private.runner = r.onIndex(index)
	if !known || last == "" || !exists(index) {
		last = ""
	}
	id, lasting, err := private.record(index, ref, last)
	if err != nil || !lasting {
		return id, err
	}
	return id, os.WriteFile(memo, []byte(origin+id), 0o600)
}

// record updates the private index, which holds the commit last if that is given,
// and points ref at the result. lasting says that the next checkpoint can go on from the index.
func (r repository) record(index, ref, last string) (id string, lasting bool, err error) {
	var added addition
	current := false
	if last != "" {
		// Most often nothing has changed, so the ref is set meanwhile. That also proves that the commit is still there.
		var both sync.WaitGroup
		var refErr error
		both.Go(func() { refErr = r.store().do("update-ref", ref, last) })
		added, err = r.addAll(r.below)
		both.Wait()
		// New ignore rules may cover files that the index has.
		current = err == nil && refErr == nil && !strings.Contains(added.report, ".gitignore'")
		if current && added.report == "" && len(added.lossy) == 0 {
			return last, true, nil
		}
	}
	if !current {
		if err := r.seed(index); err != nil {
			return "", false, err
		}
		if added, err = r.addAll(r.below); err != nil {
			return "", false, err
		}
	}
	if id, err = r.commitIndex(added.lossy); err != nil {
		return "", false, err
	}
	lasting = len(added.lossy) == 0 && (!strings.Contains(added.report, "remove '") || !r.lacksIgnoredTracked())
	return id, lasting, r.store().do("update-ref", ref, id)
}

func (r repository) commitIndex(lossy []string) (string, error) {
	tree, err := r.ask("write-tree")
	if err != nil {
		return "", err
	}
	if len(lossy) == 0 {
		return r.timeless().commitTree(tree, checkpointSubject)
	}
	verbatim, err := r.commitVerbatim(lossy)
	if err != nil {
		return "", err
	}
	return r.timeless().commitTree(tree, checkpointSubject+"\n"+verbatimLabel+verbatim, verbatim)
}

// lacksIgnoredTracked reports whether a file is missing that only the person's index would notice coming back.
func (r repository) lacksIgnoredTracked() bool {
	paths, err := r.onIndex(r.index).list("ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "--", r.below)
	return err != nil || slices.ContainsFunc(paths, func(path string) bool { return !exists(r.file(path)) })
}

// indexStamp changes whenever the person's index does, which decides what is tracked.
func (r repository) indexStamp() string {
	info, err := os.Stat(r.index)
	if err != nil {
		return "none "
	}
	return fmt.Sprintf("%d-%d ", info.ModTime().UnixNano(), info.Size())
}

// seed begins the private index as a copy of the person's, so that git reads only files that differ from it.
func (r repository) seed(index string) error {
	if err := os.MkdirAll(filepath.Dir(index), 0o700); err != nil {
		return err
	}
	_ = os.Remove(index)
	if err := copyFile(r.index, index); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return r.watchAll()
}

// watchAll has the index overlook no file that is there, and hold no conflict.
func (r repository) watchAll() error {
	entries, err := r.list("ls-files", "-z", "-v")
	var assumed, skipped, unmerged []string
	for _, line := range entries {
		tag, path := line[:1], line[2:]
		if tag == "h" || tag == "s" {
			assumed = append(assumed, path)
		}
		if strings.EqualFold(tag, "s") && exists(r.file(path)) {
			skipped = append(skipped, path)
		}
		if strings.EqualFold(tag, "m") {
			unmerged = append(unmerged, path)
		}
	}
	// Files that git was told to overlook count too, and a conflict outside the folder must not stop the tree.
	return cmp.Or(err,
		r.each(assumed, "update-index", "--no-assume-unchanged", "-z", "--stdin"),
		r.each(skipped, "update-index", "--no-skip-worktree", "-z", "--stdin"),
		r.each(unmerged, "update-index", "--add", "--remove", "-z", "--stdin"))
}
