package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// A checkpoint has files as git would commit them, so that it can be compared
// with commits. Where git warns that it would not give the same line endings
// back, the checkpoint's parent has the file verbatim.

const verbatimLabel = "\nVerbatim: "

// lossyWarning has the path in its first group or, as git 2.34 words it, in its second.
var lossyWarning = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^warning: (?:in the working copy of '(.+)', (?:CR)?LF will be replaced by|(?:CR)?LF will be replaced by (?:CR)?LF in (.+)\.$)`)
})

// commitVerbatim returns a commit of some files exactly as they are on disk.
func (r repository) commitVerbatim(paths []string) (string, error) {
	ids, err := r.fed("./"+strings.Join(paths, "\n./")+"\n").ask("hash-object", "-w", "--no-filters", "--stdin-paths")
	if err != nil {
		return "", err
	}
	var records []string
	for i, id := range strings.Fields(ids) {
		records = append(records, version{"100644", id}.record(paths[i]))
	}
	scratch, err := r.scratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	private, err := r.indexOf(records, scratch)
	if err != nil {
		return "", err
	}
	tree, err := private.ask("write-tree")
	if err != nil {
		return "", err
	}
	return r.timeless().commitTree(tree, "Agentco checkpoint, verbatim files")
}

// exportVerbatim overwrites the edits' files in a folder with their verbatim versions, where there are any.
func (r repository) exportVerbatim(edits []edit, folder string) error {
	wanted := map[string]map[string]bool{}
	for _, e := range edits {
		if e.to.absent() {
			continue
		}
		if wanted[e.span.To] == nil {
			wanted[e.span.To] = map[string]bool{}
		}
		wanted[e.span.To][e.path] = true
	}
	for checkpoint, paths := range wanted {
		files, err := r.verbatimFiles(checkpoint)
		if err != nil {
			return err
		}
		for _, file := range files {
			if !paths[file.path] {
				continue
			}
			out, err := os.OpenFile(filepath.Join(folder, file.path), os.O_WRONLY|os.O_TRUNC, 0)
			if err != nil {
				return err
			}
			if err := cmp.Or(r.stream(out, "cat-file", "blob", file.to.id), out.Close()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r repository) verbatimFiles(checkpoint string) ([]edit, error) {
	text, err := r.ask("cat-file", "commit", checkpoint+"^{commit}")
	_, verbatim, found := strings.Cut(text, "\n\n"+checkpointSubject+"\n"+verbatimLabel)
	if !found {
		return nil, err
	}
	return r.edits([]Span{{To: verbatim}}, r.below)
}
