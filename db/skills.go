package db

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// SkillFields are the fields of a skill that can be set. Those that are nil stay as they are.
type SkillFields struct {
	Name         *string     `json:"name,omitempty" doc:"It is stored in lower case, with hyphens between its words."`
	Description  *string     `json:"description,omitempty" doc:"What it does and when to use it, by which an agent picks it."`
	Instructions *string     `json:"instructions,omitempty" doc:"SKILL.md without its front matter."`
	AgentIDs     *[]string   `json:"agentIds,omitempty" doc:"All the agents that have it."`
	Folder       []SkillFile `json:"folder,omitempty" doc:"Replaces all its files. Its SKILL.md gives the name, description and instructions that are not set here."`
}

// SkillHead is a skill without its content.
type SkillHead struct {
	Record
	CompanyID   string  `json:"companyId"`
	Name        string  `json:"name"`
	Description string  `json:"description"`
	AgentIDs    Strings `json:"agentIds"`
}

// Skill is a folder of instructions, which the runs of its agents are offered.
type Skill struct {
	SkillHead
	Instructions string  `json:"instructions"`
	Files        Strings `json:"files" doc:"The paths of its files besides SKILL.md."`
}

// MaxSkillDescription is in characters. The format of skills asks for 1,024 at most, but skills that people use have more.
const MaxSkillDescription = 10_000

const (
	maxSkillName   = 64
	maxAgentSkills = 50

	skillColumns = `SELECT seq, id, created_at, updated_at, company_id, name, description,
		(SELECT json_group_array(agent_id) FROM agent_skills WHERE skill_id = r.id) AS agent_ids`
)

var (
	skillHeads = table[SkillHead]{query: skillColumns + " FROM skills r"}
	skills     = table[Skill]{name: "skills", noun: "skill", query: skillColumns + `, instructions,
		(SELECT json_group_array(path ORDER BY path) FROM skill_files WHERE skill_id = r.id) AS files FROM skills r`}
)

// Skill returns one skill.
func (s *Store) Skill(ctx context.Context, id string) (Skill, error) { return skills.read(ctx, s, id) }

// Skills lists a company's skills, oldest first.
func (s *Store) Skills(ctx context.Context, companyID string, page Page) (List[SkillHead], error) {
	return skillHeads.page(ctx, s, inCompany(companyID), page)
}

// SkillFolder returns a skill's files as a run gets them, with SKILL.md first.
func (s *Store) SkillFolder(ctx context.Context, id string) ([]SkillFile, error) {
	return reading(ctx, s, func(t *tx) ([]SkillFile, error) {
		skill, err := skills.get(t, id)
		if err != nil {
			return nil, err
		}
		return t.skillFolder(skill)
	})
}

func (t *tx) skillFolder(skill Skill) ([]SkillFile, error) {
	files, err := all[SkillFile](t, "SELECT path, executable, content FROM skill_files WHERE skill_id = ? ORDER BY path", skill.ID)
	for i := range files {
		files[i].Content = blob(files[i].Content)
	}
	return append([]SkillFile{skill.mainFile()}, files...), err
}

// CreateSkill stores a new skill.
func (s *Store) CreateSkill(ctx context.Context, companyID string, edit Edit[SkillFields]) (Skill, error) {
	return creating(ctx, s, companyID, Skill{SkillHead: SkillHead{CompanyID: companyID}}, edit, (*tx).saveSkill)
}

// UpdateSkill changes a skill.
func (s *Store) UpdateSkill(ctx context.Context, id string, edit Edit[SkillFields]) (Skill, error) {
	return updating(ctx, s, skills, id, edit, (*tx).saveSkill)
}

func (t *tx) saveSkill(skill Skill, edit Edit[SkillFields]) (Skill, error) {
	var next SkillFields
	if err := edit(&next); err != nil {
		return skill, err
	}
	if err := skill.take(next); err != nil {
		return skill, err
	}
	other, err := skillHeads.find(t, "r.company_id = ? AND r.name = ? AND r.id <> ?", skill.CompanyID, skill.Name, skill.ID)
	if err != nil {
		return skill, err
	}
	if other != nil {
		return skill, Errorf(Conflict, "There is a skill called %s already. Edit that one, or choose another name.", skill.Name)
	}
	values := columns{"company_id": skill.CompanyID, "name": skill.Name, "description": skill.Description, "instructions": skill.Instructions}
	skill, err = skills.save(t, skill.ID, values, "Skill "+skill.Name, ofCompany(skill.CompanyID))
	if err != nil {
		return skill, err
	}
	if next.Folder != nil {
		if err := t.replaceSkillFiles(skill.ID, next.Folder); err != nil {
			return skill, err
		}
	}
	if err := t.giveSkill(skill, next.AgentIDs); err != nil {
		return skill, err
	}
	return skills.get(t, skill.ID)
}

// take checks the fields that are set, and makes them the skill's.
func (skill *Skill) take(next SkillFields) error {
	for into, value := range map[*string]*string{&skill.Name: next.Name, &skill.Description: next.Description, &skill.Instructions: next.Instructions} {
		if value != nil {
			*into = *value
		}
	}
	// The agent CLIs pass over a skill whose name has any other form.
	name := strings.Join(strings.Fields(strings.NewReplacer("_", " ", "-", " ", ".", " ").Replace(strings.ToLower(skill.Name))), "-")
	skill.Description = strings.Join(strings.Fields(skill.Description), " ")
	switch {
	case name == "":
		return Errorf(Invalid, "name is required.")
	case len(name) > maxSkillName || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || portableName(name) != name:
		return Errorf(Invalid, "name %.80q cannot name a skill's folder. Use at most %d of the letters a to z, digits and hyphens.", skill.Name, maxSkillName)
	case skill.Description == "":
		return Errorf(Invalid, "description is required: it tells an agent when to use the skill.")
	case utf8.RuneCountInString(skill.Description) > MaxSkillDescription:
		return Errorf(Invalid, "description is longer than %d characters. Move the details to the instructions.", MaxSkillDescription)
	case len(skill.Instructions) > MaxDocumentBytes:
		return Errorf(Invalid, "instructions are larger than the limit of %d MB. Move the details to other files of the skill.", MaxDocumentBytes>>20)
	}
	skill.Name = name
	return nil
}

// replaceSkillFiles stores all of a folder but its SKILL.md, which is written anew from the skill's fields.
func (t *tx) replaceSkillFiles(id string, folder []SkillFile) error {
	_, files, err := SplitSkillFolder(folder)
	if err != nil {
		return err
	}
	if err := t.exec("DELETE FROM skill_files WHERE skill_id = ?", id); err != nil {
		return err
	}
	for _, file := range files {
		if err := t.exec("INSERT INTO skill_files VALUES (?, ?, ?, ?)", id, file.Path, file.Executable, blob(file.Content)); err != nil {
			return err
		}
	}
	return nil
}

// giveSkill makes some agents the only ones that have a skill, unless they are nil.
func (t *tx) giveSkill(skill Skill, agentIDs *[]string) error {
	if agentIDs == nil {
		return nil
	}
	if err := t.exec("DELETE FROM agent_skills WHERE skill_id = ?", skill.ID); err != nil {
		return err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(*agentIDs))) {
		if id == "" {
			continue
		}
		if err := agents.checkRef(t, "agentIds", new(&id), skill.CompanyID); err != nil {
			return err
		}
		if err := t.refuseIfAny(Invalid, "SELECT name FROM agents WHERE id = ?1 AND (SELECT count(*) FROM agent_skills WHERE agent_id = ?1) >= "+strconv.Itoa(maxAgentSkills),
			id, "An agent has at most %d skills. Take one from %s first.", maxAgentSkills); err != nil {
			return err
		}
		if err := t.exec("INSERT INTO agent_skills VALUES (?, ?)", id, skill.ID); err != nil {
			return err
		}
	}
	return nil
}

// RemoveSkill deletes a skill.
func (s *Store) RemoveSkill(ctx context.Context, id string) error {
	return removing(ctx, s, skills, id, func(t *tx, skill Skill) error {
		return skills.remove(t, id, "Skill "+skill.Name, ofCompany(skill.CompanyID))
	})
}
