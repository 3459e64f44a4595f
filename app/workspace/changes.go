package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/sessions"
)

// patience bounds each question, because a run's lock is held meanwhile.
const patience = 2 * time.Second

// Head returns the commit that dir is at, or "" if it is at none.
func Head(ctx context.Context, dir string) string {
	if !inRepository(dir) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	out, _ := git(ctx, dir, "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// Changes lists the files below dir that differ from a commit, whether the
// change is committed or not. With no commit, every file is new.
func Changes(ctx context.Context, dir, base string) sessions.Changes {
	if !inRepository(dir) {
		return sessions.Changes{Unknown: "the folder is not a git repository"}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var tracked []sessions.ChangedFile
	var trackedErr error
	var both sync.WaitGroup
	listing := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	if base == "" {
		listing = append(listing, "--cached")
	} else {
		both.Go(func() { tracked, trackedErr = diff(ctx, dir, base) })
	}
	added, err := git(ctx, dir, listing...)
	both.Wait()
	if err := cmp.Or(trackedErr, err); err != nil {
		return sessions.Changes{Unknown: err.Error()}
	}
	for _, path := range fields(added) {
		tracked = append(tracked, sessions.ChangedFile{Status: "added", Path: path})
	}
	slices.SortFunc(tracked, func(a, b sessions.ChangedFile) int { return cmp.Compare(a.Path, b.Path) })
	return sessions.Changes{Files: tracked}
}

func diff(ctx context.Context, dir, base string) (files []sessions.ChangedFile, err error) {
	// diff-index never refreshes the index, as diff would. --numstat makes it
	// compare contents, so that a file which was only touched is left out.
	out, err := git(ctx, dir, "diff-index", "-z", "--raw", "--numstat", "--relative", "--no-renames", "--end-of-options", base, "--")
	statuses := map[string]string{}
	for rest := fields(out); len(rest) > 0; rest = rest[1:] {
		if raw := rest[0]; strings.HasPrefix(raw, ":") && len(rest) > 1 {
			rest = rest[1:]
			statuses[rest[0]] = cmp.Or(map[byte]string{'A': "added", 'D': "deleted"}[raw[len(raw)-1]], "modified")
		} else if counts := strings.SplitN(raw, "\t", 3); len(counts) == 3 {
			files = append(files, sessions.ChangedFile{Status: statuses[counts[2]], Path: counts[2]})
		}
	}
	return files, err
}

func fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
