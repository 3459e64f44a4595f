package taskfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// linker finds the tasks that an entry names as its parent and its blockers.
type linker struct {
	*matching
	byRow         map[int]*node
	byTitle, keys byID
}

func (m *matching) newLinker() *linker {
	l := &linker{matching: m, byRow: map[int]*node{}, byTitle: byID{}, keys: byID{}}
	hasKeys := false
	for _, n := range m.entries {
		l.byRow[n.entry.row] = n
		l.byTitle.add(n, titleKey(n.title()))
		hasKeys = hasKeys || n.entry.ids.Key != ""
	}
	// Another tracker's ACME-3 is not this company's.
	if !hasKeys || slices.ContainsFunc(m.entries, func(n *node) bool { return n.entry.ids.Unique == n.id() }) {
		for _, n := range m.known {
			l.keys.add(n, n.known.Key)
		}
	}
	return l
}

// named returns the tasks that a text can stand for: by an id in the file, an id
// of an earlier import, a key of the company, or a title in the file.
func (l *linker) named(text string) []*node {
	ids := idsOf(l.from, strings.TrimSpace(text))
	forms := each(ids)
	id := strings.Join(forms[:], "")
	for _, found := range [][]*node{l.inFile[id], l.imported(id, ids.Number != ""), l.keys[id], l.byTitle[titleKey(text)]} {
		if len(found) > 0 {
			return found
		}
	}
	// Programs such as pandas write 501 as 501.0 in a column that has empty cells.
	if whole, found := strings.CutSuffix(ids.Number, ".0"); found && !strings.Contains(whole, ".") {
		return l.named(whole)
	}
	return nil
}

// imported returns the tasks of earlier imports that had an id. A bare number counts only within the file's list.
// Tasks that come one to a file are each a list, so a short id such as TASK-7 may also be of another: the latest.
func (l *linker) imported(id string, isBareNumber bool) []*node {
	var named []*node
	var ofThisList, ofAnother *node
	for _, n := range l.inUse[id] {
		switch {
		case n.known.Number != id:
			named = append(named, n)
		case n.known.List == l.list:
			ofThisList = n
		case !isBareNumber:
			ofAnother = n
		}
	}
	if latest := cmp.Or(ofThisList, ofAnother); latest != nil && len(named) == 0 {
		return []*node{latest}
	}
	return named
}

func (l *linker) one(of *entry, role, text string) (*node, error) {
	switch found := l.named(text); len(found) {
	case 0:
		l.notes.add(of.line, "%s %q is not in the file or the company, so that link is left out.", role, short(text))
		return nil, nil //nolint:nilnil // There is no such task.
	case 1:
		return found[0], nil
	default:
		return nil, faultAt(of.line, "%s %q fits %d tasks. Name it by an id that only one has.", role, short(text), len(found))
	}
}

func (l *linker) linkParents() (err error) {
	for _, n := range l.entries {
		texts := n.entry.parents
		if n.parent = l.byRow[n.entry.under]; len(texts) == 0 {
			continue
		}
		at := max(0, slices.IndexFunc(texts, func(text string) bool { return len(l.named(text)) > 0 }))
		if n.parent, err = l.one(n.entry, "its parent", texts[at]); err != nil {
			return err
		}
	}
	for _, n := range l.entries {
		for above := n.task().parent; above != nil; above = above.task().parent {
			if above == n {
				return faultAt(n.entry.line, "%q is among its own parents. Remove one of those links.", short(n.title()))
			}
			if n.depth++; n.depth >= model.MaxDepth {
				return faultAt(n.entry.line, "it is nested more than %d deep, or its parents form a circle. Remove one of those links.", model.MaxDepth)
			}
		}
	}
	return nil
}

// several reads cells that each name one task, or list some.
func (l *linker) several(of *entry, role string, cells []string) (all []*node, err error) {
	for _, cell := range cells {
		texts := []string{cell}
		if len(l.named(cell)) == 0 {
			texts = slices.DeleteFunc(strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }), isBlank)
		}
		for _, text := range texts {
			n, err := l.one(of, role, text)
			if err != nil {
				return nil, err
			}
			if n != nil {
				all = append(all, n.task())
			}
		}
	}
	return all, nil
}

// linkBlockers gives blockers only to the new tasks.
func (l *linker) linkBlockers() error {
	for _, n := range l.entries {
		blockers, err := l.several(n.entry, "its blocker", n.entry.blockedBy)
		if err != nil {
			return err
		}
		blocked, err := l.several(n.entry, "the task that it blocks,", n.entry.blocks)
		if err != nil {
			return err
		}
		n.blockers = append(n.blockers, blockers...)
		for _, other := range blocked {
			if other.known == nil {
				other.blockers = append(other.blockers, n.task())
			}
		}
	}
	l.dropCircles()
	return nil
}

// dropCircles leaves out the new blockers by which a task would wait for itself. Other
// trackers allow them, most often as a subtask that is blocked by its parent.
func (l *linker) dropCircles() {
	fresh := slices.DeleteFunc(slices.Clone(l.entries), func(n *node) bool { return n.same != nil })
	// These go first, so that the links between the subtasks are in no circle, and stay.
	for _, n := range fresh {
		l.dropBlockers(n, n.isBelow)
	}
	c := circles{waits: map[*node][]*node{}, order: map[*node]int{}, circle: map[*node]*node{}}
	for _, n := range slices.Concat(l.known, fresh) {
		c.waits[n] = append(c.waits[n], n.blockers...)
		if parent := n.parent.task(); parent != nil {
			c.waits[parent] = append(c.waits[parent], n)
		}
	}
	for _, n := range fresh {
		if c.order[n] == 0 {
			c.visit(n)
		}
		l.dropBlockers(n, func(blocker *node) bool { return c.circle[blocker] == c.circle[n] })
	}
}

func (n *node) isBelow(other *node) bool {
	above := n.parent.task()
	return above != nil && (above == other || above.isBelow(other))
}

// dropBlockers also drops repeats.
func (l *linker) dropBlockers(n *node, circular func(blocker *node) bool) {
	seen := map[*node]bool{}
	n.blockers = slices.DeleteFunc(n.blockers, func(blocker *node) bool {
		repeated, dropped := seen[blocker], circular(blocker)
		if seen[blocker] = true; dropped && !repeated {
			l.notes.add(n.entry.line, "its blocker %q also waits for it, so that link is left out.", short(blocker.title()))
		}
		return repeated || dropped
	})
}

// circles finds the strongly connected components of who waits for whom, by Tarjan's method.
type circles struct {
	waits  map[*node][]*node
	order  map[*node]int
	circle map[*node]*node
	stack  []*node
}

// visit returns the earliest node on the stack that n reaches.
func (c *circles) visit(n *node) (low int) {
	low, height := len(c.order)+1, len(c.stack)
	c.order[n], c.stack = low, append(c.stack, n)
	for _, other := range c.waits[n] {
		if c.order[other] == 0 {
			low = min(low, c.visit(other))
		} else if c.circle[other] == nil {
			low = min(low, c.order[other])
		}
	}
	if low == c.order[n] {
		for _, member := range c.stack[height:] {
			c.circle[member] = n
		}
		c.stack = c.stack[:height]
	}
	return low
}
