package pack

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// tree is the files of one package, with its links followed.
type tree struct {
	fsys packageFS
	// top is the folder of fsys that no link may leave.
	top   string
	files map[string]file
	// listings spare a folder of many links as many readings.
	listings map[string][]fs.FileInfo
	folders  int
	bytes    int64
	// seen takes in all that is read, so that a package can be told from a changed one.
	seen hash.Hash
}

type file struct {
	// at is its path in fsys.
	at   string
	info fs.FileInfo
}

func newTree(fsys packageFS, top string) *tree {
	return &tree{fsys: fsys, top: top, files: map[string]file{}, listings: map[string][]fs.FileInfo{}, seen: sha256.New()}
}

func (t *tree) list(dir string) (infos []fs.FileInfo, err error) {
	if infos = t.listings[dir]; infos == nil {
		infos, err = t.fsys.list(path.Join(t.top, dir))
		t.listings[dir] = infos
	}
	return infos, err
}

// walk adds the folder dir, under the name as. within are the folders that led to it.
func (t *tree) walk(dir, as string, within ...string) error {
	if t.folders++; slices.Contains(within, dir) || len(within) > maxDepth {
		return invalid("%s is a link that loops, or is more than %d folders deep. Take it out.", as, maxDepth)
	}
	infos, err := t.list(dir)
	if err != nil {
		return unreadable(as, err)
	}
	for _, info := range infos {
		at, name := path.Join(dir, info.Name()), path.Join(as, info.Name())
		if info.Mode()&fs.ModeSymlink != 0 {
			if at, info, err = t.follow(at); err != nil {
				return err
			}
		}
		switch {
		case len(t.files) >= MaxFiles || t.folders > MaxFiles:
			return pastLimit("The package")
		case info == nil || info.IsDir():
			err = t.walk(at, name, append(within, dir)...)
		case info.Mode().IsRegular():
			t.files[name] = file{path.Join(t.top, at), info}
		default:
			err = invalid("%s is neither a file nor a folder. Take it out.", name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// follow returns what a path leads to, through any links. A folder may come without its info.
func (t *tree) follow(link string) (at string, info fs.FileInfo, err error) {
	refusal := func(cause string) error {
		target, _ := t.fsys.target(path.Join(t.top, link))
		return invalid("%s is a link to %.300s, which %s. Put a copy in its place.", link, target, cause)
	}
	at = "."
	for hops, rest := 0, strings.Split(link, "/"); len(rest) > 0; rest = rest[1:] {
		next := path.Join(at, rest[0])
		if escapesPackage(next) {
			return "", nil, refusal("leaves the package")
		}
		if info = nil; slices.Contains([]string{"", ".", ".."}, rest[0]) {
			at = next
			continue
		}
		siblings, _ := t.list(at)
		i := slices.IndexFunc(siblings, func(sibling fs.FileInfo) bool { return sibling.Name() == rest[0] })
		if i < 0 {
			return "", nil, refusal("is not in the package")
		}
		if info = siblings[i]; info.Mode()&fs.ModeSymlink == 0 {
			at = next
			continue
		}
		target, err := t.fsys.target(path.Join(t.top, next))
		switch hops++; {
		case err != nil:
			return "", nil, unreadable(next, err)
		case hops > maxDepth:
			return "", nil, refusal("loops")
		case escapesPackage(cleaned(target)) && !strings.HasPrefix(cleaned(target), ".."):
			return "", nil, refusal("leaves the package")
		}
		rest = slices.Concat(rest[:1], strings.Split(target, "/"), rest[1:])
	}
	return at, info, nil
}

func (t *tree) names() []string { return slices.Sorted(maps.Keys(t.files)) }

// read returns a file of at most limit bytes.
func (t *tree) read(name string, limit int64) ([]byte, error) {
	content, err := t.fsys.read(t.files[name].at, limit+1)
	switch t.bytes += int64(len(content)); {
	case err != nil:
		return nil, unreadable(name, err)
	case int64(len(content)) > limit:
		return nil, invalid("%s is larger than the limit of %d MB for such a file. Shorten it.", name, limit>>20)
	case t.bytes > MaxBytes:
		return nil, pastLimit("The package")
	}
	fmt.Fprintf(t.seen, "%q %d %s", name, len(content), content)
	return content, nil
}
