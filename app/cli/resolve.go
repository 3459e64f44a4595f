package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/db/model"
)

// record is any JSON object.
type record map[string]any

func (r record) text(key string) string {
	text, _ := r[key].(string)
	return text
}

// idOf returns the id of the record that someone named. The first record of a
// company settles which company the command is about.
func (s *session) idOf(name, ref string) (string, error) {
	n := nounNamed(name)
	if id := client.BuiltIn(ref); n.name == "connector" && id != "" {
		return id, nil
	}
	if n.name == "channel" {
		ref = strings.TrimPrefix(ref, "#")
	}
	found, err := s.search(n, ref, s.companyID)
	if err != nil {
		return "", err
	}
	if len(found) == 0 && n.owner == "company" && s.companyID != "" {
		// The other companies are searched so that the error can say whose the record is.
		found, err = s.search(n, ref, "")
		if err != nil {
			return "", err
		}
	}
	if len(found) == 0 {
		return "", model.Errorf(model.NotFound, `There is no %s %q. "agentco %s list" shows those there are.`, n.name, ref, n.name)
	}
	company := found[0].text("companyId")
	switch {
	case company != "" && s.companyID != "" && company != s.companyID:
		return "", model.Errorf(model.Invalid, "The %s %q belongs to another company: %s, not %s.", n.name, ref, s.label("company", company), s.label("company", s.companyID))
	case len(found) > 1:
		advice := "Name one by what starts its line"
		if slices.ContainsFunc(found, func(r record) bool { return r.text("companyId") != company }) {
			advice = "Say whose with --company, or name one by what starts its line"
		}
		return "", model.Errorf(model.Invalid, "%q fits %d %s. %s:\n%s", ref, len(found), n.plural, advice, s.candidates(n, found))
	}
	s.companyID, s.labels[n.path(found[0].text("id"))] = cmp.Or(company, s.companyID), n.label(found[0])
	return found[0].text("id"), nil
}

// couldBeID reports whether ref has the form of an id or a task's key, and so is safe in a path.
func couldBeID(ref string) bool {
	return strings.Contains(ref, "-") && strings.Trim(strings.ToLower(ref), "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// search returns the records that ref could mean, in one company or in all.
func (s *session) search(n noun, ref, companyID string) ([]record, error) {
	if couldBeID(ref) {
		if found, err := client.Get[record](s.ctx, s.api, n.path(ref)); client.CodeOf(err) != model.NotFound {
			return []record{found}, err
		}
	}
	if n.owner == "task" || ref == "" {
		return nil, nil
	}
	all, err := s.list(n, companyID, "")
	folder, _ := filepath.Abs(ref)
	folder, _ = disk.RealPath(folder)
	for _, fits := range []func(record) bool{
		func(r record) bool { return r.text("id") == ref || r.text(n.title) == ref },
		func(r record) bool { return strings.EqualFold(r.text(n.title), ref) },
		func(r record) bool { return strings.EqualFold(r.text("keyPrefix"), ref) },
		func(r record) bool { return folder != "" && r.text("realPath") == folder },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(r record) bool { return !fits(r) }); len(found) > 0 {
			return found, err
		}
	}
	return nil, err
}

// list returns the records of a noun, in one company or in all.
func (s *session) list(n noun, companyID, query string) ([]record, error) {
	paths := []string{"/" + n.plural}
	if n.owner == "company" {
		var err error
		paths, err = s.companyPaths(companyID, n.plural)
		if err != nil {
			return nil, err
		}
	}
	all := []record{}
	for _, path := range paths {
		items, err := client.List[record](s.ctx, s.api, path+query)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	for _, r := range all {
		s.labels[n.path(r.text("id"))] = n.label(r)
	}
	return all, nil
}

func (s *session) companyPaths(companyID, list string) (paths []string, err error) {
	companies := []record{{"id": companyID}}
	if companyID == "" {
		companies, err = s.list(nounNamed("company"), "", "")
	}
	for _, company := range companies {
		paths = append(paths, "/companies/"+company.text("id")+"/"+list)
	}
	return paths, err
}

func (s *session) candidates(n noun, found []record) string {
	var lines []string
	for _, r := range found {
		line := fmt.Sprintf("  %s  %s", cmp.Or(r.text("key"), r.text("keyPrefix"), r.text("id")), r.text(n.title))
		if company := r.text("companyId"); company != "" {
			line += ", of " + s.label("company", company)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// company returns the company that a new record goes into.
func (s *session) company() (string, error) {
	if s.companyID != "" {
		return s.companyID, nil
	}
	n := nounNamed("company")
	all, err := s.list(n, "", "")
	if err != nil {
		return "", err
	}
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(r record) bool { return r.text("status") == string(model.CompanyArchived) })
	}
	switch {
	case len(all) == 0:
		return "", model.Errorf(model.NotFound, `There is no company yet. Make one with "agentco company add NAME".`)
	case len(all) > 1:
		return "", model.Errorf(model.Invalid, "There are %d companies. Say which with --company:\n%s", len(all), s.candidates(n, all))
	}
	return all[0].text("id"), nil
}

// label returns what people call a record, or its id if that cannot be found out.
func (s *session) label(name, id string) string {
	if name == "connector" && client.BuiltIn(id) != "" {
		return id
	}
	n := nounNamed(name)
	if _, known := s.labels[n.path(id)]; !known {
		r, _ := client.Get[record](s.ctx, s.api, n.path(id))
		s.labels[n.path(id)] = n.label(r)
	}
	return cmp.Or(s.labels[n.path(id)], id)
}

// argument returns a name as it can be typed in any shell, or else the id.
func argument(name, id string) string {
	switch plain := strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_ ().") == ""; {
	case !plain || strings.HasPrefix(name, "-"):
		return id
	case strings.ContainsAny(name, " ()"):
		return `"` + name + `"`
	}
	return name
}
