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

	"github.com/agentco/agentco/connectors/disk"
)

// Clone clones url at ref (a branch, tag or commit; "" for the default), with
// submodules, into dir, which is missing or empty and stays so if it fails. It never prompts.
func (g Git) Clone(ctx context.Context, url, ref, dir string) error {
	dir = canonical(dir)
	done, err := lockPath(ctx, dir)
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
		return fmt.Errorf("check its address and that git can sign in without asking: %w", err)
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
	return disk.Rename(draft, dir)
}

// CheckClone returns nil if dir is in a clone of url that has ref checked out ("" for any), and else says what it is instead.
func (g Git) CheckClone(ctx context.Context, url, ref, dir string) error {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return errors.New("the folder has other files in it")
	}
	remotes, err := r.lookup("config", "--get-regexp", `^remote\..*\.url$`)
	if err != nil {
		return err
	}
	isURL := func(line string) bool {
		_, remote, _ := strings.Cut(line, " ")
		return remote != "" && repositoryName(remote) == repositoryName(url)
	}
	if !slices.ContainsFunc(strings.Split(remotes, "\n"), isURL) {
		return errors.New("the folder is in another repository")
	}
	if ref == "" {
		return nil
	}
	ref = strings.TrimPrefix(ref, heads)
	if !r.isRef(ref) {
		return r.unknownRef(ref)
	}
	head, err := r.resolve("HEAD")
	if err != nil {
		return err
	}
	wanted, err := r.resolve(ref)
	if err != nil {
		return err
	}
	if wanted == "" || wanted != head {
		return fmt.Errorf("the folder is a clone of it already, and %s is not checked out there", ref)
	}
	return nil
}

// repositoryName reduces the addresses of one repository, over HTTPS or SSH, to the same text.
func repositoryName(url string) string {
	if filepath.IsAbs(url) {
		url = canonical(url)
	}
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	}
	if user, rest, found := strings.Cut(url, "@"); found && !strings.Contains(user, "/") {
		url = rest
	}
	url = strings.TrimSuffix(strings.TrimRight(url, "/"), ".git")
	return strings.TrimRight(strings.Replace(url, ":", "/", 1), "/")
}

func (r runner) switchTo(ref string) error {
	if ref = strings.TrimPrefix(ref, heads); !r.isRef(ref) {
		return r.unknownRef(ref)
	}
	if r.do("checkout", "--quiet", "--guess", ref, "--") == nil {
		return nil
	}
	// A clone lacks what no branch or tag leads to, such as a pull request.
	if r.do("fetch", "--quiet", "--", "origin", ref) != nil {
		return r.unknownRef(ref)
	}
	return r.do("checkout", "--quiet", "--detach", "FETCH_HEAD", "--")
}

// isRef reports whether git takes a name for a ref, and not for an option or a refspec.
func (r runner) isRef(name string) bool {
	return strings.IndexAny(name, "-+") != 0 && r.do("check-ref-format", heads+name) == nil
}

func (r runner) unknownRef(name string) error {
	return cmp.Or(r.ctx.Err(), fmt.Errorf("the repository has no branch, tag or commit %q: correct it, or leave it empty for the default branch", name))
}
