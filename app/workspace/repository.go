package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors/project"
)

// A repository is a work tree as seen from one of its folders. It runs git at the top.
type repository struct {
	runner
	// below is the way from the top to the folder, with slashes: "." for the top itself.
	below string
	// own is the git folder of the person's work tree, and common the one that it shares with their others.
	own, common string
	// index is the work tree's index file.
	index string
	// person runs git in the person's work tree as it is, without the store.
	person runner
}

// openPlain finds the work tree that dir is in, without starting git. What git writes goes into that repository.
func (g Git) openPlain(ctx context.Context, dir string) (repository, error) {
	if _, err := os.Stat(dir); err != nil {
		return repository{}, fmt.Errorf("the folder cannot be opened: %w", err)
	}
	dir = canonical(dir)
	top := dir
	for !project.IsTop(top) {
		if top == filepath.Dir(top) {
			return repository{}, fmt.Errorf("%s is not in a git repository: run \"git init\" there", dir)
		}
		top = filepath.Dir(top)
	}
	below, err := filepath.Rel(top, dir)
	own, common := gitFolders(top)
	person := g.in(ctx, top)
	return repository{runner: person, below: filepath.ToSlash(below), own: own, common: common, index: filepath.Join(own, "index"), person: person}, err
}

// open is openPlain for git that writes its objects to the store, and reads the person's too.
func (g Git) open(ctx context.Context, dir string) (repository, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return r, err
	}
	if g.madeInSandbox(r.dir) {
		return r, fmt.Errorf("a sandbox has made a repository in %s, which git does not enter before that run has ended", r.dir)
	}
	if err := r.makeStore(); err != nil {
		return r, err
	}
	r.runner = r.with("GIT_OBJECT_DIRECTORY="+r.storePath("objects"), alternates(r.objects())).configured("lfs.storage=" + r.storePath("lfs"))
	return r, nil
}

func (r repository) objects() string { return filepath.Join(r.common, "objects") }

// refuseIgnored fails for a folder of which git sees nothing, as below a home
// folder that is a repository. Work there would be in no commit.
func (r repository) refuseIgnored() error {
	if r.below == "." {
		return nil
	}
	// This command refuses literal paths, but reads no magic after a "./".
	ignored, err := r.with("GIT_LITERAL_PATHSPECS=0").lookup("check-ignore", "--no-index", "--", "./"+r.below+"/any-new-file")
	if ignored == "" {
		return err
	}
	if seen, err := r.ask("ls-files", "--cached", "--others", "--exclude-standard", "--", r.below); seen != "" || err != nil {
		return err
	}
	return fmt.Errorf("the repository in %s ignores %s: run \"git init\" there, or make the workspace shared", r.dir, r.file(r.below))
}

func gitFolders(top string) (own, common string) {
	own = filepath.Join(top, ".git")
	if target := pointer(own); target != "" {
		own = target
	}
	if common = pointer(filepath.Join(own, "commondir")); common == "" {
		common = own
	}
	return own, common
}

// pointer reads one of the files in which git keeps a path, or returns "".
func pointer(file string) string {
	path := strings.TrimPrefix(firstLine(file), "gitdir: ")
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return canonical(path)
}

// file returns where a path from the top is on disk.
func (r repository) file(path string) string { return filepath.Join(r.dir, filepath.FromSlash(path)) }

// shown turns a path from the top into one from the folder.
func (r repository) shown(path string) string {
	relative, _ := filepath.Rel(r.file(r.below), r.file(path))
	return filepath.ToSlash(relative)
}

func (r repository) allShown(paths []string) []string {
	shown := make([]string, len(paths))
	for i, path := range paths {
		shown[i] = r.shown(path)
	}
	return shown
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// cacheOf is the folder for all that is remembered of one work tree.
func (g Git) cacheOf(top string) string {
	return filepath.Join(canonical(g.Data), "indexes", digest(top))
}

// scratch makes a folder that the caller removes.
func (r repository) scratch() (string, error) {
	if err := os.MkdirAll(r.cacheOf(r.dir), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(r.cacheOf(r.dir), "scratch")
}

// some names paths in a sentence of bounded length.
func some(paths []string) string {
	const most = 10
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
