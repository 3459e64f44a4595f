package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Clone clones url at ref (a branch, tag or commit; "" for the default), with
// submodules, into dir, which is missing or empty and stays so if it fails. It never prompts.
func (g Git) Clone(ctx context.Context, url, ref, dir string) error {
	dir = canonical(dir)
	done, err := takeTurn(ctx, dir)
	if err != nil {
		return err
	}
	defer done()
	if files, err := os.ReadDir(dir); len(files) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not an empty folder: choose another for the clone", dir)
	}
	// The clone gets its name only when it is whole, so that a crash leaves dir as it was.
	draft := filepath.Join(filepath.Dir(dir), ".agentco-clone-"+digest(dir))
	if err := cmp.Or(os.RemoveAll(draft), os.MkdirAll(draft, 0o777)); err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	r := g.in(ctx, draft)
	if err := r.do("clone", "--quiet", "--origin=origin", "--", url, "."); err != nil {
		return fmt.Errorf("the repository could not be cloned, so check its address and that git can sign in without asking: %w", err)
	}
	if ref != "" {
		if err := r.switchTo(ref); err != nil {
			return err
		}
	}
	if exists(filepath.Join(draft, ".gitmodules")) {
		if err := r.do("submodule", "update", "--quiet", "--init", "--recursive"); err != nil {
			return err
		}
	}
	_ = os.Remove(dir)
	return os.Rename(draft, dir)
}

func (r runner) switchTo(ref string) error {
	unknown := fmt.Errorf("the repository has no branch, tag or commit %q: correct it, or leave it empty for the default branch", ref)
	ref = strings.TrimPrefix(ref, heads)
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "+") || r.do("check-ref-format", heads+ref) != nil {
		return cmp.Or(r.ctx.Err(), unknown)
	}
	if r.do("checkout", "--quiet", "--guess", ref, "--") == nil {
		return nil
	}
	// A clone lacks what no branch or tag leads to, such as a pull request.
	if r.do("fetch", "--quiet", "--", "origin", ref) != nil {
		return cmp.Or(r.ctx.Err(), unknown)
	}
	return r.do("checkout", "--quiet", "--detach", "FETCH_HEAD", "--")
}
