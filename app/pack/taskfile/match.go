package taskfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/agentco/agentco/db/model"
)

// node is a task of the company, an entry of the file, or both once they are matched.
type node struct {
	known *model.KnownTask
	entry *entry
	// same is the company's task that an entry turned out to be.
	same *node
	// byID is set if an id told so, and not its title.
	byID bool
	// parent and blockers may be entries that are matched later: see task.
	parent   *node
	blockers []*node
	depth    int
}

// task returns the one node that stands for n.
func (n *node) task() *node {
	if n != nil && n.same != nil {
		return n.same
	}
	return n
}

func (n *node) id() string {
	switch n = n.task(); {
	case n == nil:
		return ""
	case n.known != nil:
		return n.known.ID
	}
	return n.entry.ID
}

func (n *node) ids() model.SourceIDs {
	if n.known != nil {
		return n.known.SourceIDs
	}
	return n.entry.ids
}

func (n *node) title() string {
	if n.known != nil {
		return n.known.Title
	}
	return n.entry.Title
}

// each returns ids from the most telling to the least.
func each(ids model.SourceIDs) [4]string { return [4]string{ids.Unique, ids.URL, ids.Key, ids.Number} }

// clash reports whether two tasks have different ids of one form, among the most telling forms.
func clash(a, b model.SourceIDs, forms int) bool {
	ours, theirs := each(a), each(b)
	for form := range forms {
		if ours[form] != theirs[form] && ours[form] != "" && theirs[form] != "" {
			return true
		}
	}
	return false
}

const allForms, numberForm = 4, 3

// byID finds nodes by any of their ids.
type byID map[string][]*node

func (index byID) add(n *node, ids ...string) {
	for _, id := range ids {
		if id != "" {
			index[id] = append(index[id], n)
		}
	}
}

// find returns a node that shares an id and has no more telling one against it.
func (index byID) find(ids model.SourceIDs, fits func(n *node, form int) bool) *node {
	for form, id := range each(ids) {
		for _, n := range index[id] {
			// The index also has a task under its id in the company, which is of the first form.
			sameForm := form == 0 || each(n.ids())[form] == id
			if sameForm && !clash(ids, n.ids(), form) && fits(n, form) {
				return n
			}
		}
	}
	return nil
}

func titleKey(title string) string { return strings.ToLower(strings.Join(strings.Fields(title), " ")) }

func (n *node) hadTitle(title string) bool {
	return titleKey(title) == titleKey(n.known.Title) || titleKey(title) == titleKey(n.known.SourceTitle)
}

// projectKey tells a row that had no project from a task that was never in a file.
func projectKey(name string) string { return cmp.Or(titleKey(name), "-") }

// wasIn reports whether a task is in a project, or was in the file that it came from.
func (n *node) wasIn(project string) bool {
	return projectKey(project) == projectKey(n.known.Project) || projectKey(project) == n.known.SourceProject
}

// place is where a title names one task: under a parent, or else in a project.
type place struct {
	parent         *node
	project, title string
}

func placeOf(e *entry, parent *node) place {
	if parent != nil {
		return place{parent: parent, title: titleKey(e.Title)}
	}
	return place{project: projectKey(e.project), title: titleKey(e.Title)}
}

// places returns where a row would be this task, which may have been renamed or moved since its import.
func (n *node) places(parent *node) (all []place) {
	for _, title := range []string{n.known.Title, n.known.SourceTitle} {
		for _, project := range []string{projectKey(n.known.Project), n.known.SourceProject} {
			at := place{project: project, title: titleKey(title)}
			if parent != nil {
				at.parent, at.project = parent, ""
			}
			if title != "" && project != "" && !slices.Contains(all, at) {
				all = append(all, at)
			}
		}
	}
	return all
}

// matching finds which entries a company has already.
type matching struct {
	notes          *notes
	from           string
	entries, known []*node
	inFile, inUse  byID
	numbering
}

func newMatching(entries []*entry, known []model.KnownTask, from string, notes *notes) (*matching, error) {
	m := &matching{notes: notes, from: from, inFile: byID{}, inUse: byID{}}
	tasks := map[string]*node{}
	for i := range known {
		n, ids := &node{known: &known[i]}, each(known[i].SourceIDs)
		m.known, tasks[n.id()] = append(m.known, n), n
		m.inUse.add(n, append(ids[:], n.id())...)
	}
	for _, n := range m.known {
		n.parent = tasks[n.known.ParentID]
		for _, id := range n.known.BlockerIDs {
			n.blockers = append(n.blockers, tasks[id])
		}
	}
	for _, e := range entries {
		twin := m.inFile.find(e.ids, func(n *node, _ int) bool { return !clash(e.ids, n.ids(), allForms) })
		switch n, ids := (&node{entry: e}), each(e.ids); {
		case twin == nil:
			e.ID = uuid.Must(uuid.NewV7()).String()
			m.entries = append(m.entries, n)
			m.inFile.add(n, ids[:]...)
		case twin.title() == e.Title && twin.entry.Description == e.Description && twin.entry.Status == e.Status:
			notes.add(e.line, "it repeats line %d, and is left out.", twin.entry.line)
		default:
			return nil, faultAt(e.line, "its id %q is also that of a different task on line %d. Change one, or map that column to ignore.",
				short(cmp.Or(ids[:]...)), twin.entry.line)
		}
	}
	m.numbering = m.findNumbering()
	return m, nil
}

func (m *matching) join(n, known *node) { n.same, known.entry = known, n.entry }

func (m *matching) matchIDs() {
	for _, n := range m.entries {
		fits := func(known *node, form int) bool {
			return known.entry == nil && (form != numberForm || m.sameByNumber(n, known))
		}
		// A number that was given twice in a list is first that of the task with this title.
		known := m.inUse.find(n.ids(), func(known *node, form int) bool {
			return fits(known, form) && (form != numberForm || known.hadTitle(n.title()))
		})
		if known == nil {
			known = m.inUse.find(n.ids(), fits)
		}
		if known == nil {
			continue
		}
		m.join(n, known)
		n.byID = true
		if !known.hadTitle(n.title()) {
			m.notes.add(n.entry.line, "by its id, %q is %s, %q, which stays as it is.", short(n.title()), known.known.Key, short(known.title()))
		}
	}
}

// matchTitles matches what no id did, parents first. A task is matched once, so two rows with one title stay two.
func (m *matching) matchTitles() {
	free := map[place][]*node{}
	for _, n := range m.known {
		if n.entry != nil {
			continue
		}
		for _, at := range n.places(n.parent) {
			free[at] = append(free[at], n)
		}
	}
	byDepth := slices.SortedStableFunc(slices.Values(m.entries), func(a, b *node) int { return a.depth - b.depth })
	for _, n := range byDepth {
		if n.same != nil {
			continue
		}
		candidates := free[placeOf(n.entry, n.parent.task())]
		if at := slices.IndexFunc(candidates, func(known *node) bool { return known.entry == nil && !m.differByID(n, known) }); at >= 0 {
			m.join(n, candidates[at])
		}
	}
}

// differByID reports whether the ids of a row and a task say that they are two, whatever their titles.
func (m *matching) differByID(n, known *node) bool {
	if m.renumbered && known.known.List == m.list {
		return clash(n.ids(), known.ids(), numberForm)
	}
	return clash(n.ids(), known.ids(), allForms)
}

// noteReusedNumbers names the new rows that may be old tasks under another title.
func (m *matching) noteReusedNumbers() {
	for _, n := range m.entries {
		if n.same != nil {
			continue
		}
		for _, known := range m.inUse[n.entry.ids.Number] {
			if known.entry == nil && known.known.List == m.list && m.countsRows {
				m.notes.add(n.entry.line, "%q is a new task, although %s, %q, had its number.", short(n.title()), known.known.Key, short(known.title()))
			}
		}
	}
}

// source returns what to remember of an entry, and whether that is news.
func (m *matching) source(n *node) (source model.TaskSource, news bool) {
	var before model.TaskSource
	if n.same != nil {
		before = n.same.known.TaskSource
	}
	ids := n.entry.ids
	if ids.Unique == n.id() {
		// It is the company's own export.
		return before, false
	}
	source = model.TaskSource{SourceTitle: n.entry.Title, SourceProject: projectKey(n.entry.project), List: before.List, SourceIDs: model.SourceIDs{
		Unique: cmp.Or(ids.Unique, before.Unique), URL: cmp.Or(ids.URL, before.URL), Key: cmp.Or(ids.Key, before.Key), Number: cmp.Or(ids.Number, before.Number),
	}}
	if ids.Number != "" {
		source.List = m.list
	}
	return source, source != before
}
