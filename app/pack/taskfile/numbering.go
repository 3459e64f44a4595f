package taskfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/agentco/agentco/db/model"
)

// A short id such as 12 means something only within its list, and only until someone numbers that list anew.

// numbering says how far the short ids of a file can be trusted.
type numbering struct {
	// list names the earlier import that the file continues, or is new.
	list string
	// countsRows is set if the numbers run from 1 without a gap. Such a number is often only a row's place.
	countsRows bool
	// renumbered is set if tasks of the list have other numbers than they had.
	renumbered bool
}

// isCommonPrefix knows the keys, such as TASK-7, that any list may have.
var isCommonPrefix = among("task, t, todo, item, step, story, us, issue, ticket, bug, feature, feat, epic, req, draft, id")

// withinList takes a key that any list may have for a short id. A tracker's keys name one task, whatever they look like.
func withinList(ids model.SourceIDs, writer string) model.SourceIDs {
	prefix, _, _ := strings.Cut(ids.Key, "-")
	if ids.Key != "" && ids.Number == "" && (writer == FrontMatter || (writer == "" && isCommonPrefix(prefix))) {
		ids.Key, ids.Number = "", ids.Key
	}
	return ids
}

// countsRows takes ids such as 3, T003 and 3.1 for the number 3.
func countsRows(entries []*node) bool {
	numbers, highest := map[int]bool{}, 0
	for _, n := range entries {
		id := n.entry.ids.Number
		digits, _, _ := strings.Cut(strings.TrimLeftFunc(id[strings.LastIndex(id, "/")+1:], func(r rune) bool { return !unicode.IsDigit(r) }), ".")
		if number, err := strconv.Atoi(digits); err == nil {
			numbers[number], highest = true, max(highest, number)
		}
	}
	return highest <= len(numbers)
}

// overlap compares an earlier list with a file.
type overlap struct {
	// shared counts the tasks whose number the file has, and kept those of them that it has with the same title.
	shared, kept int
	// moved counts the tasks that the file has under another number. displaced is set if another row has the number of one.
	moved     int
	displaced bool
}

// findNumbering says which earlier import the file's numbers continue. Every list counts from 1, so
// that is one with at least half as many titles in common with the file as it has numbers.
func (m *matching) findNumbering() numbering {
	if m.from == jira {
		// Its numbers run through a whole site, and its keys tell sites apart.
		return numbering{list: jira}
	}
	best := numbering{list: uuid.NewString(), countsRows: m.from != gitHub && countsRows(m.entries)}
	mostAlike := 0
	for list, o := range m.overlaps(best.countsRows) {
		// In a tracker, a title that comes again under a new number is a new task.
		renumbered := o.moved > 0 && m.from != gitHub && (best.countsRows || o.displaced)
		alike := o.kept
		if renumbered {
			alike += o.moved
		}
		if alike > 0 && 2*alike >= o.shared && cmp.Or(alike-mostAlike, strings.Compare(list, best.list)) > 0 {
			best.list, best.renumbered, mostAlike = list, renumbered, alike
		}
	}
	return best
}

// overlaps compares the file with each earlier list.
func (m *matching) overlaps(countsRows bool) map[string]overlap {
	byNumber, inFile := map[string]*node{}, map[place]bool{}
	for _, n := range m.entries {
		if number := n.entry.ids.Number; number != "" {
			byNumber[number], inFile[placeOf(n.entry, nil)] = n, true
		}
	}
	overlaps := map[string]overlap{}
	for _, known := range m.known {
		if known.known.Number == "" {
			continue
		}
		o, n := overlaps[known.known.List], byNumber[known.known.Number]
		if n != nil {
			o.shared++
		}
		switch {
		case n != nil && known.hadTitle(n.title()) && !clash(n.ids(), known.ids(), allForms) && (!countsRows || known.wasIn(n.entry.project)):
			o.kept++
		case slices.ContainsFunc(known.places(nil), func(at place) bool { return inFile[at] }):
			o.moved++
			o.displaced = o.displaced || n != nil
		}
		overlaps[known.known.List] = o
	}
	return overlaps
}

// sameByNumber reports whether a row is the task that had its number.
func (b numbering) sameByNumber(n, known *node) bool {
	switch {
	case known.known.List != b.list || b.renumbered:
		return false
	case !b.countsRows:
		return true
	}
	// A row may have taken the place of one that was removed, so the titles must agree too.
	return known.wasIn(n.entry.project) && (known.hadTitle(n.title()) || isReworded(n.title(), known.known.SourceTitle))
}

// isReworded reports whether one title has all the words of the other, as "Paint the door" has those of "Paint door".
func isReworded(a, b string) bool {
	few, many := wordsOf(strings.ToLower(a)), wordsOf(strings.ToLower(b))
	if len(few) > len(many) {
		few, many = many, few
	}
	return len(few) > 1 && !slices.ContainsFunc(few, func(word string) bool { return !slices.Contains(many, word) })
}
