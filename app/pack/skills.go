package pack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/db/model"
)

func (r *reader) skills() {
	holders := map[string][]string{}
	for _, agent := range r.items[agentKind] {
		var keys []string
		for _, value := range agent.Get("skills").Words() {
			if key := r.key(skillKind, agent, value); key != nil && !slices.Contains(keys, *key) {
				keys = append(keys, *key)
			}
		}
		if len(keys) > model.MaxAgentSkills {
			r.warn("%s: %s has %d skills, and gets the first %d, which is the limit.", agent.File, agent.name, len(keys), model.MaxAgentSkills)
		}
		for _, key := range keys[:min(len(keys), model.MaxAgentSkills)] {
			holders[key] = append(holders[key], agent.File)
		}
	}
	names := slugs{}
	var referring, allowing []string
	for _, it := range r.items[skillKind] {
		it.slug = names.take(it.slug, "skill")
		part := partOf(it, model.SkillFields{
			Name: &it.slug, Description: new(r.skillDescription(it)), Instructions: &it.Body, AgentIDs: new(holders[it.File]), Folder: r.skillFolder(it),
		})
		if isReference(it) {
			referring = append(referring, it.slug)
		}
		if it.Get("allowed-tools").Given() || it.Get("hooks").Given() {
			allowing = append(allowing, it.slug)
		}
		r.contents.Skills = append(r.contents.Skills, part)
	}
	if len(referring) > 0 {
		r.warn("These skills refer to a source outside the package, which is not fetched, so they have only the package's text: %s.", some(referring))
	}
	if len(allowing) > 0 {
		r.warn("These skills lose their allowed-tools and hooks, since an agent's autonomy decides what it may do: %s.", some(allowing))
	}
}

func isReference(skill *item) bool {
	sources := skill.Get("sources").Items()
	if metadata := skill.Get("metadata"); metadata.IsMap() {
		sources = append(sources, metadata.Get("sources").Items()...)
	}
	return slices.ContainsFunc(sources, func(source frontmatter.Value) bool {
		return skill.Body == "" || source.IsMap() && source.Get("usage").Text() == "referenced"
	})
}

// some names the first few.
func some(names []string) string {
	const most = 5
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d others", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (r *reader) skillDescription(it *item) string {
	const longest = model.MaxSkillDescription
	text := strings.Join(strings.Fields(cmp.Or(it.Get("description").Prose(), it.name)), " ")
	if utf8.RuneCountInString(text) > longest {
		r.warn("%s: its description is cut to %d characters, which is the limit.", it.File, longest)
		text = string([]rune(text)[:longest-1]) + "…"
	}
	return text
}

func (r *reader) skillFolder(it *item) []model.SkillFile {
	files, size := []model.SkillFile{{Path: model.SkillMain}}, int64(0)
	for _, name := range r.beside[it.File] {
		info := r.tree.files[name].info
		size += info.Size()
		if err := model.CheckSkillSize(len(files)+1, size); err != nil {
			r.fail(invalid("%s: %v", path.Dir(it.File), err))
			break
		}
		files = append(files, model.SkillFile{Path: strings.TrimPrefix(name, path.Dir(it.File)+"/"), Content: r.bytes(name, model.MaxSkillBytes), Executable: isExecutable(info)})
	}
	return files
}
