package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const checkpointRefs = "refs/agentco/checkpoints/"

// Checkpoint records the files, untracked but not ignored ones included, and
// returns the id of a commit that has them. The same files give the same id.
// name (such as "<run id>/start") is for the ref that keeps the commit from
// git's garbage collection; repeating a name replaces it.
func (g Git) Checkpoint(ctx context.Context, dir, name string) (id string, err error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q cannot name a checkpoint", name)
	}
	index := filepath.Join(g.cacheOf(r.dir), "index-"+digest(r.below))
	done, err := takeTurn(ctx, index)
	if err != nil {
		return "", err
	}
	defer done()
	ref, memo := checkpointRefs+name, index+".last"
	origin := r.indexStamp()
	last, known := strings.CutPrefix(firstLine(memo), origin)
	// The memo says which commit the index holds, so it is away while the index may change.
	for _, file := range []string{memo, index + ".lock", filepath.Join(r.common, ref+".lock")} {
		_ = os.Remove(file)
	}
	private := r
	private.runner = r.onIndex(index)
	if !known || last == "" || !exists(index) {
		last = ""
	}
	if id, err = private.record(index, ref, last); err != nil {
		return "", err
	}
	return id, os.WriteFile(memo, []byte(origin+id), 0o600)
}

// record updates the private index, which holds the commit last if that is given, and points ref at the result.
func (r repository) record(index, ref, last string) (string, error) {
	current := false
	if last != "" {
		// Most often nothing has changed, so the ref is set meanwhile. That also proves that the commit is still there.
		var both sync.WaitGroup
		var refErr error
		both.Go(func() { refErr = r.do("update-ref", ref, last) })
		changed, err := r.addAll(r.below)
		both.Wait()
		// New ignore rules may cover files that the index has.
		current = err == nil && refErr == nil && !strings.Contains(changed, ".gitignore'")
		if current && changed == "" {
			return last, nil
		}
	}
	if !current {
		if err := r.seed(index); err != nil {
			return "", err
		}
		if _, err := r.addAll(r.below); err != nil {
			return "", err
		}
	}
	tree, err := r.ask("write-tree")
	if err != nil {
		return "", err
	}
	id, err := r.timeless().commitTree(tree, "Agentco checkpoint")
	if err != nil {
		return "", err
	}
	return id, r.do("update-ref", ref, id)
}

// addAll stages what can be read below a path, and returns git's list of what changed.
func (r runner) addAll(path string) (changed string, err error) {
	for range 3 {
		changed, err = r.ask("add", "--all", "--verbose", "--ignore-errors", "--sparse", "--", path)
		failed, ok := errors.AsType[*failedError](err)
		if ok && failed.code == 1 && !strings.Contains(failed.said, "failed to insert into database") {
			return changed, nil
		}
		// A file that vanishes while git looks at it is worth another try.
		if !ok || !strings.Contains(failed.said, "unable to stat") {
			break
		}
	}
	return changed, err
}

// indexStamp changes whenever the user's index does, which decides what is tracked.
func (r repository) indexStamp() string {
	info, err := os.Stat(filepath.Join(r.own, "index"))
	if err != nil {
		return "none "
	}
	return fmt.Sprintf("%d-%d ", info.ModTime().UnixNano(), info.Size())
}

// seed begins the private index as a copy of the user's, so that git reads only files that differ from it.
func (r repository) seed(index string) error {
	if err := os.MkdirAll(filepath.Dir(index), 0o700); err != nil {
		return err
	}
	_ = os.Remove(index)
	if err := copyFile(filepath.Join(r.own, "index"), index); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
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

// copyFile makes a new file with another's bytes, permissions and time. By an
// index's time git knows which entries are too recent to trust.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// Forget drops the refs of checkpoints whose name's first segment keep rejects.
func (g Git) Forget(ctx context.Context, dir string, keep func(firstSegment string) bool) error {
	r, err := g.open(ctx, dir)
	if err != nil {
		return err
	}
	refs, err := r.ask("for-each-ref", "--format=%(refname)", checkpointRefs)
	if err != nil {
		return err
	}
	var orders []string
	for ref := range strings.FieldsFuncSeq(refs, func(c rune) bool { return c == '\n' }) {
		if first, _, _ := strings.Cut(strings.TrimPrefix(ref, checkpointRefs), "/"); !keep(first) {
			orders = append(orders, "delete "+ref+"\x00")
		}
	}
	return r.each(orders, "update-ref", "-z", "--stdin")
}
