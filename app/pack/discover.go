package pack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/pack/frontmatter"
)

// discover finds the parts: below a folder that is named after their kind, or wherever COMPANY.md includes them.
func (r *reader) discover(names []string, company *item) {
	included := map[string]bool{}
	for _, value := range company.Get("includes").Words() {
		if target := r.target(company, value); target != "" {
			included[target] = true
			if !slices.ContainsFunc(names, func(name string) bool { return name == target || strings.HasPrefix(name, target+"/") }) {
				r.warn("%s: %s is included and is not in the package.", value.Place(), value.Text())
			}
		}
	}
	// A file belongs to the nearest part above it, but a skill has all that is below it.
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	owners, ownerOf := map[string]*item{}, map[string]*item{}
	for _, name := range names {
		k, isPart := kindOf(name)
		dir := path.Dir(name)
		above := ownerAbove(owners, path.Dir(dir))
		placed := slices.Contains(strings.Split(strings.ToLower(path.Dir(dir)), "/"), k.noun+"s") && !strings.HasPrefix(name, ".")
		switch {
		case !isPart || above != nil && above.kind == skillKind:
		case !placed && !included[name] && !included[dir]:
			if dir != "." {
				r.warn("%s is left out, since it is not at %s and %s does not include it.", name, k.path("NAME"), companyFile)
			}
		case owners[dir] != nil:
			r.warn("%s is left out, since its folder has %s.", name, path.Base(owners[dir].File))
		default:
			owners[dir] = r.add(k, name)
			ownerOf[name] = owners[dir]
		}
	}
	for _, name := range names {
		if owner := ownerAbove(owners, path.Dir(name)); owner != nil && ownerOf[name] == nil {
			r.beside[owner.File] = append(r.beside[owner.File], name)
		}
	}
	r.index()
}

func ownerAbove(owners map[string]*item, dir string) *item {
	for ; dir != "."; dir = path.Dir(dir) {
		if owners[dir] != nil {
			return owners[dir]
		}
	}
	return nil
}

func (r *reader) add(k kind, name string) *item {
	it := &item{Document: r.parse(name, frontmatter.Parse), kind: k}
	it.slug = cmp.Or(it.Get("slug").Text(), path.Base(path.Dir(name)))
	it.name = line(it.Get("name").Text())
	if it.name == "" && k != agentKind {
		it.name = line(it.Get("title").Text())
	}
	if it.name == "" {
		it.name = it.slug
		r.warn("%s has no name in its front matter, so it is called %s.", name, it.name)
	}
	r.items[k] = append(r.items[k], it)
	return it
}

// index lets the surest way to name an item win.
func (r *reader) index() {
	for _, k := range partKinds {
		for rank := range 5 {
			for _, it := range r.items[k] {
				key := alias{k, strings.ToLower([]string{it.File, it.slug, path.Dir(it.File), path.Base(path.Dir(it.File)), it.name}[rank])}
				if other := r.known[key]; other == nil {
					r.known[key] = it
				} else if rank == 1 && k != taskKind && k != skillKind {
					r.fail(invalid("%s and %s have the same slug, %s. Change one.", other.File, it.File, it.slug))
				}
			}
		}
	}
}

// target returns the path in the package that a value of a file names, or "" if that is outside.
func (r *reader) target(from *item, value frontmatter.Value) string {
	text := value.Text()
	if IsURL(text) {
		r.warn("%s: %s is not fetched. Import it by itself if you want it.", value.Place(), text)
		return ""
	}
	target := path.Join(path.Dir(from.File), cleaned(text))
	if escapesPackage(target) || strings.HasPrefix(text, "~") || escapesPackage(cleaned(text)) && !strings.HasPrefix(cleaned(text), "..") {
		value.Refuse("the path %.300q leaves the package. Copy what it names into the package.", text)
		return ""
	}
	return target
}

// find returns the item of a kind that a value names, by a slug, a name or a path. external says that there is no more to tell of a miss.
func (r *reader) find(k kind, from *item, value frontmatter.Value) (found *item, external bool) {
	text := strings.ToLower(value.Text())
	found = r.known[alias{k, text}]
	if found != nil || !strings.ContainsAny(text, `/\`) {
		return found, text == "" || text == "null" || text == "none"
	}
	target := strings.ToLower(r.target(from, value))
	if _, isFile := kindOf(target); isFile {
		target = path.Dir(target)
	}
	return r.known[alias{k, target}], target == ""
}

// key returns that of the item that a value names. One that is missing is worth a warning.
func (r *reader) key(k kind, from *item, value frontmatter.Value) *string {
	found, external := r.find(k, from, value)
	if found != nil {
		return &found.File
	}
	if !external {
		r.warn("%s: the package has no %s %q, so that is left out.", value.Place(), k.noun, value.Text())
	}
	return nil
}
