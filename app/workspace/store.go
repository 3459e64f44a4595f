package workspace

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// keptRef names the last checkpoint of which the store has every object itself.
const keptRef = "refs/kept"

func (g Git) storePath(name string) string {
	return filepath.Join(canonical(g.Data), "stores", g.Store, filepath.FromSlash(name))
}

// store runs git on the store's refs. It sees the objects that r sees.
func (r runner) store() runner { return r.with("GIT_DIR=" + r.storePath(".")) }

// alternates is the variable that lets git read further folders of objects.
func alternates(folders ...string) string {
	quoted := make([]string, len(folders))
	for i, folder := range folders {
		quoted[i] = folder
		if strings.ContainsRune(folder, os.PathListSeparator) {
			quoted[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(folder) + `"`
		}
	}
	return "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(quoted, string(os.PathListSeparator))
}

var usesSHA256 = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*sha256`) })

// formatConfig begins the configuration of a new repository that can share objects with this one.
func (r repository) formatConfig() string {
	if usesSHA256().MatchString(readFile(filepath.Join(r.common, "config"))) {
		return "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n"
	}
	return "[core]\n\trepositoryformatversion = 0\n"
}

func (r repository) makeStore() error {
	head := r.storePath("HEAD")
	if exists(head) {
		return nil
	}
	done, err := lockPath(r.ctx, head)
	if err != nil {
		return err
	}
	defer done()
	if err := os.MkdirAll(r.storePath("objects/pack"), 0o700); err != nil {
		return err
	}
	if err := os.MkdirAll(r.storePath("refs"), 0o700); err != nil {
		return err
	}
	if err := writeFile(r.storePath("config"), r.formatConfig()+"[core]\n\tlogAllRefUpdates = false\n"); err != nil {
		return err
	}
	return writeFile(head, "ref: refs/heads/none\n")
}

// send gives another repository the objects of a commit, but for those of commits or trees that it has.
func (r runner) send(to runner, commit string, has ...string) error {
	pack, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		err := r.fed(revisions(commit, has...)).stream(writer, "pack-objects", "--revs", "--stdout", "--quiet", "--window=0", "--compression=0")
		writer.CloseWithError(err)
		packed <- err
	}()
	to.input = pack
	err := to.do("unpack-objects", "-q")
	pack.Close()
	if packErr := <-packed; err == nil || !strings.Contains(err.Error(), "failed:") {
		return cmp.Or(packErr, err)
	}
	return err
}

// Keep makes checkpoints of one of the person's folders independent of their
// repository, which may drop the objects that they borrow when its history is rewritten.
func (g Git) Keep(ctx context.Context, dir string, checkpoints ...string) error {
	r, err := g.open(ctx, dir)
	if err != nil {
		return err
	}
	return r.keep(checkpoints)
}

func (r runner) keep(checkpoints []string) error {
	done, err := lockPath(r.ctx, r.storePath(keptRef))
	if err != nil {
		return err
	}
	defer done()
	last, err := r.store().resolve(keptRef)
	if err != nil {
		return err
	}
	for _, checkpoint := range checkpoints {
		if checkpoint == "" || checkpoint == last {
			continue
		}
		if err := r.copyToStore(checkpoint, last); err != nil {
			return err
		}
		last = checkpoint
	}
	if last == "" {
		return nil
	}
	_ = os.Remove(r.storePath(keptRef + ".lock"))
	return r.store().do("update-ref", keptRef, last)
}

// copyToStore copies the objects that a commit has and another lacks, where the store only borrows them.
func (r runner) copyToStore(commit, other string) error {
	var known []string
	if other != "" {
		known = []string{other, other + "^{tree}"}
	}
	// A partial clone lacks the files that were never checked out.
	ids, err := r.fed(revisions(commit, known...)).lines("rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin")
	if err != nil {
		return err
	}
	var borrowed strings.Builder
	objects := r.storePath("objects")
	for _, id := range ids {
		if !exists(filepath.Join(objects, id[:2], id[2:])) {
			borrowed.WriteString(id + "\n")
		}
	}
	if borrowed.Len() == 0 {
		return nil
	}
	return r.fed(borrowed.String()).do("pack-objects", "--quiet", "--window=0", r.storePath("objects/pack/pack"))
}

// Forget drops the checkpoints of some runs.
func (g Git) Forget(ctx context.Context, runIDs []string) error {
	if !exists(g.storePath("HEAD")) {
		return nil
	}
	var orders []string
	for _, id := range runIDs {
		orders = append(orders, "delete "+checkpointRefs+id+"/start\x00", "delete "+checkpointRefs+id+"/end\x00", "delete "+checkpointRefs+id+"/seen\x00")
	}
	return g.in(ctx, g.storePath(".")).store().each(orders, "update-ref", "-z", "--stdin")
}

// Crowded reports whether the store has so many packs that they slow git down.
func (g Git) Crowded() bool {
	const most = 50
	packs, _ := filepath.Glob(g.storePath("objects/pack/*.idx"))
	return len(packs) > most
}

// Compact packs the store, and frees the room of what has been forgotten. It spares
// the last day's objects, which a merge may need. dir is the workspace's folder, if it still has one.
func (g Git) Compact(ctx context.Context, dir string) error {
	if !exists(g.storePath("HEAD")) {
		return nil
	}
	done, err := lockPath(ctx, g.storePath(keptRef))
	if err != nil {
		return err
	}
	defer done()
	store := g.in(ctx, g.storePath(".")).store()
	// The checkpoint with which a live run began may still borrow.
	if r, err := g.openPlain(ctx, dir); err == nil {
		store = store.with(alternates(r.objects()))
	} else if left, err := store.ask("for-each-ref", "--count=1", checkpointRefs); left == "" && dir == "" && err == nil {
		return removeAll(g.storePath("."))
	}
	if err := store.do("update-ref", "-d", keptRef); err != nil {
		return err
	}
	if err := store.do("repack", "-A", "-d", "-q", "-n", "--no-write-bitmap-index", "--unpack-unreachable=1.day.ago"); err != nil {
		return err
	}
	return store.do("prune", "--expire=1.day.ago")
}
