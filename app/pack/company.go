package pack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

func (r *reader) company(it *item, otherwise string) {
	if given := it.Get("schema"); given.Given() && !strings.EqualFold(given.Text(), schema) {
		given.Refuse("schema is %.60q, and this Agentco reads %s.", given.Text(), schema)
	}
	it.name = line(it.Get("name").Text())
	if it.name == "" {
		it.name = cmp.Or(it.Get("slug").Text(), otherwise)
		r.warn("%s has no name in its front matter, so the company is called %s.", it.File, it.name)
	}
	it.slug = slugs{}.take(cmp.Or(it.Get("slug").Text(), it.name), "company")
	r.contents.Overview = it.Body
	r.contents.Company = partOf(it, model.CompanyFields{
		Name: it.name, Description: it.Get("description").Prose(), Mission: it.own("mission").Text(),
		BudgetMonthlyUSD: it.own("budgetMonthlyUsd").Number(), BudgetMonthlyTokens: whole(it.own("budgetMonthlyTokens").Number()),
		AutoSendBack: it.own("autoSendBack").Bool(false), MaxRounds: int(model.OrZero(whole(it.own("maxRounds").Number()))),
	})
	r.contents.Company.Origin.Needs = requirements(it)
}

// requirements returns the names of the secrets that a file asks for, and nothing else of them.
func requirements(it *item) (needs []model.Need) {
	secrets := it.Get("requirements").Get("secrets")
	if secrets.IsMap() {
		for _, pair := range secrets.Pairs() {
			needs = append(needs, model.Need{Name: pair.Key})
		}
		return needs
	}
	for _, value := range secrets.Words() {
		if value.IsMap() {
			value = value.Get("name")
		}
		if name, _, _ := strings.Cut(value.Text(), "="); name != "" {
			needs = append(needs, model.Need{Name: name})
		}
	}
	return needs
}

func isLicence(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}, func(start string) bool { return strings.HasPrefix(name, start) })
}

// notices keeps the licences and the README, which has the attribution as often as not.
func (r *reader) notices(names []string) {
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(name), "licenses/") && (strings.Contains(name, "/") || !isLicence(name) && !strings.EqualFold(name, "README.md"))
	})
	// A package in a subfolder may rely on the licence of its repository.
	for dir := r.tree.top; dir != "." && !slices.ContainsFunc(names, isLicence); {
		dir = path.Dir(dir)
		infos, _ := r.tree.fsys.list(dir)
		for _, info := range infos {
			if info.Mode().IsRegular() && isLicence(info.Name()) {
				names, r.tree.files[info.Name()] = append(names, info.Name()), file{path.Join(dir, info.Name()), info}
			}
		}
	}
	for _, name := range names {
		r.contents.Files = append(r.contents.Files, model.SkillFile{Path: name, Content: r.bytes(name, maxTextBytes)})
	}
}
