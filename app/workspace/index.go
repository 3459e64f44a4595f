package workspace

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// onIndex uses a private index, which leaves no part of itself in the repository.
func (r runner) onIndex(file string) runner {
	return r.configured("core.splitIndex=false", "core.untrackedCache=false", "core.sparseCheckout=false").with("GIT_INDEX_FILE=" + file)
}

// indexOf makes a private index of some records in a scratch folder.
func (r runner) indexOf(records []string, scratch string) (runner, error) {
	private := r.onIndex(filepath.Join(scratch, "index"))
	return private, private.each(records, "update-index", "-z", "--index-info")
}

func (v version) record(path string) string { return v.mode + " " + v.id + "\t" + path }

// withVersions returns a tree in which some paths have other versions, or are absent.
func (r repository) withVersions(tree string, versions map[string]version) (string, error) {
	if len(versions) == 0 {
		return tree, nil
	}
	scratch, err := r.scratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	private := r.onIndex(filepath.Join(scratch, "index"))
	if err := private.do("read-tree", tree); err != nil {
		return "", err
	}
	var records []string
	for path, v := range versions {
		if v.absent() {
			v = version{"0", strings.Repeat("0", len(tree))}
		}
		records = append(records, v.record(path))
	}
	if err := private.each(records, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return private.ask("write-tree")
}

// versionsIn returns all the files of a commit or a tree.
func (r runner) versionsIn(tree string) (map[string]version, error) {
	lines, err := r.list("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree)
	versions := make(map[string]version, len(lines))
	for _, line := range lines {
		head, path, _ := strings.Cut(line, "\t")
		field := strings.Fields(head)
		versions[path] = version{field[0], field[2]}
	}
	return versions, err
}

// staged returns the index, and the paths that git was told not to look for on
// disk. A path in conflict has a version that equals no other.
func (r runner) staged() (versions map[string]version, skipped map[string]bool, err error) {
	lines, err := r.list("ls-files", "-z", "-t", "--stage")
	versions, skipped = map[string]version{}, map[string]bool{}
	for _, line := range lines {
		head, path, _ := strings.Cut(line, "\t")
		field := strings.Fields(head)
		versions[path] = version{field[1], field[2]}
		if field[3] != "0" {
			versions[path] = version{mode: "unmerged"}
		}
		if field[0] == "S" {
			skipped[path] = true
		}
	}
	return versions, skipped, err
}

type addition struct {
	// report is git's list of what changed, and lossy the files whose line endings it would not give back.
	report string
	lossy  []string
	// incomplete is set if git could not take every file.
	incomplete bool
}

// addAll stages what can be read below a path.
func (r runner) addAll(path string) (added addition, err error) {
	r = r.configured("core.safecrlf=warn")
	for range 3 {
		r.said = new(bytes.Buffer)
		added.report, err = r.ask("add", "--all", "--verbose", "--ignore-errors", "--sparse", "--", path)
		// A file that vanishes while git looks at it is worth another try.
		if err == nil || declined(err) || !strings.Contains(r.said.String(), "unable to stat") {
			break
		}
	}
	for _, match := range lossyWarning().FindAllStringSubmatch(r.said.String(), -1) {
		if path := match[1] + match[2]; exists(filepath.Join(r.dir, path)) {
			added.lossy = append(added.lossy, path)
		}
	}
	if declined(err) && !strings.Contains(r.said.String(), "failed to insert into database") {
		added.incomplete = true
		return added, nil
	}
	return added, err
}
