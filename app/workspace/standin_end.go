package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// fromSandbox is the reason in the person's reflog, and stashMark ends the message of an entry that a sandbox has stashed.
	fromSandbox = "Agentco: the work of a sandbox"
	stashMark   = " (in a sandbox)"
)

// endStandIn brings the work in a stand-in to the person's repository. If that fails, the stand-in is kept, and a note says where.
func (g Git) endStandIn(ctx context.Context, holder string, kept guard) (notes []string, err error) {
	if !exists(kept.GitDir) {
		return nil, nil
	}
	r, err := g.openPlain(ctx, kept.Top)
	if err == nil {
		end := &standInEnd{checkout: r.standInOf(holder), theirs: r, start: *kept.StandIn, suffix: holder[max(0, len(holder)-6):]}
		err = end.bringBack()
		notes = end.notes
		if len(end.leftOut) > 0 {
			notes = append(notes, "A sandbox changes no other refs than its branch, so these were not made or moved: "+strings.Join(end.leftOut, ", ")+".")
		}
	}
	if err == nil || ctx.Err() != nil {
		return notes, err
	}
	saved := filepath.Join(canonical(g.Data), "kept", holder+".git")
	notes = append(notes, fmt.Sprintf("What git did in the sandbox could not be brought into %s: %v. The files are as it left them, and its repository is in %s.", kept.Top, err, saved))
	if err := writeFile(filepath.Join(kept.GitDir, "objects", "info", "alternates"), filepath.Join(kept.Common, "objects")+"\n"); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
		return nil, err
	}
	return notes, os.Rename(kept.GitDir, saved)
}

// standInEnd is a stand-in whose sandbox has ended. Every step can be repeated.
type standInEnd struct {
	checkout
	theirs repository
	start  standInStart
	// suffix ends the names of the branches on which other commits are kept.
	suffix string
	notes  []string
	// leftOut names the refs that the sandbox has set in vain.
	leftOut []string

	// These say where the stand-in stands: its HEAD, the branches that it has moved, its stash, and the entries of its index that have changed.
	head, tip string
	moved     map[string]string
	stashed   []stashEntry
	staged    map[string][]string
}

func (e *standInEnd) bringBack() error {
	if err := e.read(); err != nil {
		return err
	}
	if err := e.noteOtherRefs(); err != nil {
		return err
	}
	operationChanged := operationDigest(e.gitDir) != e.start.Operation
	if e.head == e.start.Head && e.tip == e.start.Tip && len(e.moved)+len(e.staged) == 0 && slices.Equal(e.stashed, e.start.Stash) && !operationChanged {
		return nil
	}
	if err := e.sendObjects(); err != nil {
		return err
	}
	if err := e.bringStash(); err != nil {
		return err
	}
	head, tip, err := e.person.position()
	if err != nil {
		return err
	}
	undisturbed := (head == e.start.Head && tip == e.start.Tip) || tip == e.tip || (head == e.start.Head && tip == e.moved[head])
	// The index comes first: with the branch moved and the index left behind, the person's next commit would undo the work.
	undisturbed = undisturbed && e.bringIndex() == nil
	if err := e.bringBranches(undisturbed); err != nil || !undisturbed {
		return err
	}
	if err := e.bringHead(head, tip); err != nil || !operationChanged {
		return err
	}
	return e.bringOperation()
}

func (e *standInEnd) read() (err error) {
	e.head, e.tip, err = e.private.position()
	if err != nil {
		return err
	}
	if !strings.HasPrefix(e.head, heads) {
		e.head = ""
	}
	branches, err := e.private.lines("for-each-ref", "--format=%(objectname) %(refname)", heads)
	if err != nil {
		return err
	}
	mirrored := e.mirrored()
	e.moved = map[string]string{}
	for _, line := range branches {
		if commit, ref, _ := strings.Cut(line, " "); !mirrored[line] {
			e.moved[ref] = commit
		}
	}
	e.stashed, err = e.private.stash()
	if err != nil {
		return err
	}
	return e.readIndex()
}

// noteOtherRefs names the tags, notes and empty branches that stay in the stand-in.
func (e *standInEnd) noteOtherRefs() error {
	refs, err := e.private.lines("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags/", "refs/notes/")
	mirrored := e.mirrored()
	for _, line := range refs {
		if !mirrored[line] {
			e.leftOut = append(e.leftOut, strings.TrimPrefix(refOf(line), "refs/"))
		}
	}
	return err
}

// readIndex finds the paths whose entries in the index have changed. A path that was removed has none.
// Each begins with a letter, which is S for a file that a sparse checkout leaves out.
func (e *standInEnd) readIndex() error {
	files := []string{filepath.Join(e.home, startIndex), e.gitPath("index")}
	if readFile(files[0]) == readFile(files[1]) {
		return nil
	}
	var entries [2]map[string][]string
	for i, file := range files {
		records, err := e.private.with("GIT_INDEX_FILE="+file).list("ls-files", "-z", "-t", "--stage")
		if err != nil {
			return err
		}
		entries[i] = map[string][]string{}
		for _, record := range records {
			_, path, _ := strings.Cut(record, "\t")
			entries[i][path] = append(entries[i][path], record)
		}
	}
	e.staged = map[string][]string{}
	for _, side := range entries {
		for path := range side {
			if !slices.Equal(entries[0][path], entries[1][path]) {
				e.staged[path] = entries[1][path]
			}
		}
	}
	return nil
}

// sendObjects gives the person's repository all that the stand-in's changes lead to, and checks that nothing is missing.
func (e *standInEnd) sendObjects() error {
	wanted := append(slices.Collect(maps.Values(e.moved)), e.tip)
	for _, entry := range e.stashed {
		wanted = append(wanted, entry.Commit)
	}
	for _, records := range e.staged {
		for _, record := range records {
			if field := strings.Fields(record); field[1] != submoduleMode {
				wanted = append(wanted, field[2])
			}
		}
	}
	all := strings.Join(slices.DeleteFunc(wanted, func(id string) bool { return id == "" }), "\n")
	if all == "" {
		return nil
	}
	known, err := e.person.existing(append(e.mirroredCommits("refs/"), e.start.Tip))
	if err != nil {
		return err
	}
	if err := e.send(e.person, all, known...); err != nil {
		return err
	}
	if err := copyTree(e.gitPath("lfs/objects"), filepath.Join(e.theirs.common, "lfs", "objects")); err != nil {
		return err
	}
	return e.person.fed(revisions(all, known...)).do("rev-list", "--objects", "--quiet", "--missing=allow-promisor", "--stdin")
}

// bringStash adds the entries that the sandbox has stashed. Of those that it has dropped, only another sandbox's go.
func (e *standInEnd) bringStash() error {
	has := func(entries []stashEntry, wanted stashEntry) int {
		return slices.IndexFunc(entries, func(entry stashEntry) bool { return entry.Commit == wanted.Commit })
	}
	for _, entry := range slices.Concat(e.start.Stash, e.stashed) {
		added, dropped := has(e.start.Stash, entry) < 0, has(e.stashed, entry) < 0 && strings.HasSuffix(entry.Message, stashMark)
		if !added && !dropped {
			continue
		}
		theirs, err := e.person.stash()
		if err != nil {
			return err
		}
		switch i := has(theirs, entry); {
		case added && i < 0:
			err = e.person.do("stash", "store", "--quiet", "--message="+entry.Message+stashMark, entry.Commit)
		case dropped && i >= 0:
			err = e.person.do("stash", "drop", "--quiet", fmt.Sprintf("stash@{%d}", len(theirs)-1-i))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bringBranches moves the sandbox's own branch, and makes a new one that it has checked out. Any other commits go on branches of their own.
func (e *standInEnd) bringBranches(undisturbed bool) error {
	for _, ref := range slices.Sorted(maps.Keys(e.moved)) {
		commit := e.moved[ref]
		now, err := e.person.resolve(ref)
		if err != nil {
			return err
		}
		switch {
		case now == commit:
		case undisturbed && (ref == e.start.Branch && e.mirrored()[now+" "+ref] || ref == e.head && now == ""):
			err = e.moveBranch(ref, now, commit)
		default:
			err = e.keepAside(ref, commit)
		}
		if err != nil {
			return err
		}
	}
	if !undisturbed && e.head == "" && e.tip != "" {
		return e.keepAside(heads+"detached", e.tip)
	}
	return nil
}

// moveBranch first keeps the commits that the branch loses, and that no other ref has.
func (e *standInEnd) moveBranch(ref, from, to string) error {
	name, others := strings.TrimPrefix(ref, heads), []string{to}
	for line := range e.mirrored() {
		if id, other, _ := strings.Cut(line, " "); other != ref {
			others = append(others, id)
		}
	}
	if from != "" {
		lost, err := e.commits(from, others...)
		if err != nil {
			return err
		}
		if before := e.asideName(name + "-before"); len(lost) > 0 {
			e.notes = append(e.notes, fmt.Sprintf("The sandbox has rewritten or dropped commits of %s. The branch %s has them as they were.", name, before))
			if err := e.person.do("update-ref", "-m", fromSandbox, heads+before, from); err != nil {
				return err
			}
		}
	}
	if e.start.Signs {
		e.notes = append(e.notes, "The new commits on "+name+" are not signed, since a sandbox has no key of yours.")
	}
	return e.person.do("update-ref", "-m", fromSandbox, ref, to, from)
}

func (e *standInEnd) asideName(branch string) string {
	return "agentco/" + strings.ReplaceAll(branch, "/", "-") + "-" + e.suffix
}

func (e *standInEnd) keepAside(ref, commit string) error {
	own, err := e.commits(commit, append(e.mirroredCommits("refs/"), e.moved[e.start.Branch])...)
	if err != nil {
		return err
	}
	name := strings.TrimPrefix(ref, heads)
	if len(own) == 0 && ref != e.head && ref != e.start.Branch {
		e.leftOut = append(e.leftOut, name)
		return nil
	}
	aside := e.asideName(name)
	note := "A sandbox moves only the branch that it began on, so its commits on %s are on the branch %s."
	if ref == e.start.Branch {
		note = "The repository changed while the sandbox was at work, or was locked, so its commits on %s are on the branch %s. " +
			"Their changes are also in your folder: commit them there, and delete that branch."
	}
	e.notes = append(e.notes, fmt.Sprintf(note, name, aside))
	if ref == e.head {
		e.head = heads + aside
	}
	return e.person.do("update-ref", "-m", fromSandbox, heads+aside, commit)
}

// bringHead checks out what the sandbox has, since the files are those of that. head and tip are where the person's HEAD was.
func (e *standInEnd) bringHead(head, tip string) error {
	if e.head != head {
		// No branch is checked out twice.
		worktrees, err := e.person.lines("worktree", "list", "--porcelain")
		if err != nil {
			return err
		}
		if slices.Contains(worktrees, "branch "+e.head) {
			e.head = ""
		}
	}
	switch {
	case e.head != "" && e.head != head:
		return e.person.do("symbolic-ref", "-m", fromSandbox, "HEAD", e.head)
	case e.head == "" && e.tip != "" && (head != "" || tip != e.tip):
		return e.person.do("update-ref", "-m", fromSandbox, "--no-deref", "HEAD", e.tip)
	}
	return nil
}

// bringIndex goes entry by entry, so that git checks each path, and what the person has staged meanwhile stays.
func (e *standInEnd) bringIndex() error {
	if len(e.staged) == 0 {
		return nil
	}
	empty, err := e.person.treeOf("")
	if err != nil {
		return err
	}
	var removals, additions, sparse []string
	for path, records := range e.staged {
		removals = append(removals, version{"0", strings.Repeat("0", len(empty))}.record(path))
		for _, record := range records {
			letter, entry, _ := strings.Cut(record, " ")
			if letter == "S" {
				sparse = append(sparse, path)
			}
			if !e.onlyIntended(path, entry) {
				additions = append(additions, entry)
			}
		}
	}
	// An editor's git holds the index for a moment now and then.
	const patience = 5 * time.Second
	for began := time.Now(); exists(filepath.Join(e.theirs.own, "index.lock")) && time.Since(began) < patience; {
		time.Sleep(50 * time.Millisecond)
	}
	if err := e.person.each(append(removals, additions...), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	if err := e.person.each(sparse, "update-index", "--skip-worktree", "-z", "--stdin"); err != nil {
		return err
	}
	// This only spares the person's next command the reading of those files.
	_ = e.person.do("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
	return nil
}

// onlyIntended reports whether an entry is that of "git add --intent-to-add", which looks like one of an empty file.
func (e *standInEnd) onlyIntended(path, entry string) bool {
	// These begin the id of the empty blob, by SHA-1 and by SHA-256.
	if !strings.Contains(entry, " e69de29bb2d1d643") && !strings.Contains(entry, " 473a0f4c3be8a936") {
		return false
	}
	committed, _ := e.private.lookup("rev-parse", "--quiet", "--verify", "HEAD:"+path)
	info, err := os.Lstat(e.file(path))
	return committed == "" && err == nil && info.Size() > 0
}

// bringOperation makes the person's repository be in the middle of the same operation as the stand-in, or of none.
func (e *standInEnd) bringOperation() error {
	for _, name := range operationFiles {
		path := filepath.Join(e.theirs.own, name)
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		if underway(e.gitDir) == nil {
			continue
		}
		if err := copyTree(e.gitPath(name), path); err != nil {
			return err
		}
	}
	return nil
}
