package pack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/db/model"
)

const (
	schema = "agentcompanies/v1"
	// vendorFile has the adapters, the variables and the schedules.
	vendorFile = ".paperclip.yaml"
	// ownKey holds, in front matter, what only Agentco has a use for.
	ownKey = "agentco"
)

// kind is a kind of part, which is a folder with a file of this name.
type kind struct{ noun, file string }

var (
	agentKind   = kind{"agent", "AGENTS.md"}
	teamKind    = kind{"team", "TEAM.md"}
	projectKind = kind{"project", "PROJECT.md"}
	taskKind    = kind{"task", "TASK.md"}
	skillKind   = kind{"skill", model.SkillMain}
	goalKind    = kind{noun: "goal"}
)

func (k kind) path(slug string) string { return k.noun + "s/" + slug + "/" + k.file }

// partKinds are those that have files.
var partKinds = []kind{agentKind, teamKind, projectKind, taskKind, skillKind}

func kindOf(name string) (kind, bool) {
	for _, k := range partKinds {
		if base := path.Base(name); strings.EqualFold(base, k.file) || k == agentKind && strings.EqualFold(base, "AGENT.md") {
			return k, true
		}
	}
	return kind{}, false
}

// item is the file of one part. Its key is its path.
type item struct {
	*frontmatter.Document
	kind       kind
	slug, name string
}

func (it *item) own(key string) frontmatter.Value { return it.Get(ownKey).Get(key) }

// reader turns a tree into a Package. It goes on after a fault, and keeps the first.
type reader struct {
	tree     *tree
	contents model.Package
	warnings []string
	err      error

	documents []*frontmatter.Document
	vendor    *frontmatter.Document
	items     map[kind][]*item
	// known finds an item by its path, its folder, its slug or its name.
	known map[alias]*item
	// beside are the other files that belong to an item, by its key.
	beside map[string][]string
}

// alias is one way to name an item of a kind, in lower case.
type alias struct {
	kind kind
	name string
}

func newReader(t *tree) *reader {
	return &reader{tree: t, items: map[kind][]*item{}, known: map[alias]*item{}, beside: map[string][]string{}}
}

func (r *reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// fault returns the first thing that is wrong.
func (r *reader) fault() error {
	if r.err != nil {
		return r.err
	}
	for _, doc := range r.documents {
		if doc.Err() != nil {
			return invalid("%v", doc.Err())
		}
	}
	return nil
}

func (r *reader) bytes(name string, limit int64) []byte {
	if r.err != nil {
		return nil
	}
	content, err := r.tree.read(name, limit)
	r.fail(err)
	return content
}

func (r *reader) parse(name string, parse func(string, []byte) *frontmatter.Document) *frontmatter.Document {
	var content []byte
	if _, found := r.tree.files[name]; found {
		content = r.bytes(name, maxTextBytes)
	}
	r.documents = append(r.documents, parse(name, content))
	return r.documents[len(r.documents)-1]
}

// readPackage reads a tree that has a COMPANY.md. name stands in if that has none.
func (r *reader) readPackage(name string) error {
	names := r.tree.names()
	named := func(choices ...string) string {
		at := slices.IndexFunc(names, func(name string) bool {
			return slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(name, choice) })
		})
		if at < 0 {
			return choices[0]
		}
		return names[at]
	}
	company := &item{Document: r.parse(named(companyFile), frontmatter.Parse)}
	r.vendor = r.parse(named(vendorFile, ".paperclip.yml"), frontmatter.ParseYAML)
	r.discover(names, company)
	if err := r.fault(); err != nil {
		return err
	}
	r.company(company, name)
	r.agents()
	r.teams()
	r.skills()
	r.goals(company)
	r.projects()
	r.tasks()
	r.notices(names)
	return r.fault()
}

// line makes one line of a name that was folded.
func line(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", " ") }

// creditKeys are kept as they are, for an export.
var creditKeys = []string{"version", "license", "homepage", "authors", "tags", "labels", "sources", "metadata"}

func partOf[F any](it *item, fields F) model.Part[F] {
	credits := map[string]any{}
	for _, key := range creditKeys {
		var list []any
		switch value := it.Get(key); {
		case !value.Given():
		case key == "tags" || key == "labels":
			for _, word := range value.Words() {
				list = append(list, word.Any())
			}
		case key == "authors" || key == "sources":
			for _, one := range value.Items() {
				list = append(list, one.Any())
			}
		default:
			credits[key] = value.Any()
		}
		if list != nil {
			credits[key] = list
		}
	}
	return model.Part[F]{Key: it.File, File: it.File, Origin: model.Origin{Slug: it.slug, Credits: credits}, Fields: fields}
}

func whole(number *float64) *int64 {
	if number == nil {
		return nil
	}
	return new(int64(*number))
}

// vendorSection returns what .paperclip.yaml has for the items of a kind, by their keys.
func (r *reader) vendorSection(name string, k kind) func(*item) frontmatter.Value {
	values, missing := map[*item]frontmatter.Value{}, r.vendor.Get("")
	for _, pair := range r.vendor.Get(name).Pairs() {
		if it := r.known[alias{k, strings.ToLower(pair.Key)}]; it != nil {
			values[it] = pair
		} else {
			r.warn("%s: the package has no %s %q, so that is left out.", pair.Place(), k.noun, pair.Key)
		}
	}
	return func(it *item) frontmatter.Value {
		if value, found := values[it]; found {
			return value
		}
		return missing
	}
}

// description joins the one in front matter and the text below it.
func description(it *item) string {
	short := it.Get("description").Prose()
	if short == it.Body {
		return short
	}
	return strings.TrimSpace(short + "\n\n" + it.Body)
}
