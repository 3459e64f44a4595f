package workspace

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file finds out from reflogs where the target has been, and what an agent's git has done.

// targetPositions returns wherever the agent may have found the target since the task was last saved, and the base.
func (t *worktree) targetPositions() ([]string, error) {
	log, err := t.targetLog(t.w)
	if err != nil {
		return nil, err
	}
	// The first entry is the tip itself. A log that has become shorter has expired, and all of it is new.
	if t.LogLength > 0 && len(log) >= t.LogLength {
		log = log[:len(log)-t.LogLength+1]
	}
	// A subtask's agent may also take in the branch that its parent goes into.
	local := slices.Concat(log[:min(len(log), mostPositions)], t.Seen, []string{t.Base, t.w.FinalTarget})
	pattern := remotes + "*/" + t.w.targetName()
	if strings.HasPrefix(t.w.Target, remotes) {
		pattern = t.w.Target
	}
	fetched, err := t.private.lines("for-each-ref", "--format=%(objectname)", pattern)
	if err != nil {
		return nil, err
	}
	for _, tip := range fetched {
		// What the agent has pushed there is still its own, and has yet to land here.
		ahead, err := t.commits(tip, local...)
		if err != nil {
			return nil, err
		}
		if len(t.withoutOwn(ahead)) == len(ahead) && !slices.Contains(ahead, t.Tip) {
			local = append(local, tip)
		}
	}
	return t.existing(local)
}

// mostPositions bounds what is taken from a reflog, so that it fits on a command line.
const mostPositions = 200

// seeTarget notes where the target is now. Where it goes from here is in its reflog.
func (t *worktree) seeTarget() error {
	log, err := t.targetLog(t.w)
	if t.LogLength = len(log); len(log) > 0 && !slices.Contains(t.Seen, log[0]) {
		t.Seen = append(t.Seen, log[0])
	}
	return err
}

// targetLog returns where the target is, and then where it was before.
func (r repository) targetLog(w Worktree) ([]string, error) {
	tip, err := r.person.resolve(w.Target)
	if tip == "" {
		return nil, err
	}
	// A branch need not have a log.
	log, _ := r.person.lines("rev-list", "--walk-reflogs", w.Target, "--")
	return append([]string{tip}, log...), nil
}

// existing returns those of some commits that are still there.
func (r runner) existing(commits []string) ([]string, error) {
	if commits = slices.DeleteFunc(commits, func(id string) bool { return id == "" }); len(commits) == 0 {
		return nil, nil
	}
	return r.fed(strings.Join(commits, "\n")+"\n").
		lines("rev-list", "--no-walk=unsorted", "--ignore-missing", "--stdin")
}

// A reflogEntry is one move of a ref.
type reflogEntry struct{ from, to, message string }

// readReflog returns the entries of a reflog's file, oldest first.
func readReflog(path string) (entries []reflogEntry) {
	for line := range strings.Lines(readFile(path)) {
		head, message, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) > 2 {
			entries = append(entries, reflogEntry{fields[0], fields[1], message})
		}
	}
	return entries
}

var (
	madeACommit = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(commit|cherry-pick|revert|am)\b|^(rebase|pull)[^:]*\((pick|continue|reword|edit|squash|fixup)\)`)
	})
	madeAMerge = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(merge |commit \(merge\)|pull[^:(]*:)`) })
)

func (e reflogEntry) isCommit() bool {
	return madeACommit().MatchString(e.message) && !strings.Contains(e.message, ": fast-forward")
}
func (e reflogEntry) isMerge() bool { return madeAMerge().MatchString(e.message) }
func (e reflogEntry) isReset() bool { return strings.HasPrefix(e.message, "reset: ") }
