package library

import (
	"context"
	"slices"
	"strconv"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const skillColumns = `SELECT seq, id, created_at, updated_at, company_id, name, description,
		(SELECT json_group_array(agent_id) FROM agent_skills WHERE skill_id = r.id) AS agent_ids`

var (
	skillHeads = db.NewView[model.SkillHead](skillColumns + " FROM skills r")
	Skills     = db.NewTable[model.Skill]("skills", "skill", skillColumns+`, instructions,
		(SELECT json_group_array(path ORDER BY path) FROM skill_files WHERE skill_id = r.id) AS files FROM skills r`)
)

// Skill returns one skill.
func (s *Store) Skill(ctx context.Context, id string) (model.Skill, error) {
	return Skills.Read(ctx, s.core, id)
}

// Skills lists a company's skills, oldest first.
func (s *Store) Skills(ctx context.Context, companyID string, page model.Page) (model.List[model.SkillHead], error) {
	return skillHeads.Page(ctx, s.core, db.InCompany(companyID), page)
}

// SkillFolder returns a skill's files as a run gets them, with SKILL.md first.
func (s *Store) SkillFolder(ctx context.Context, id string) ([]model.SkillFile, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) ([]model.SkillFile, error) {
		skill, err := Skills.Get(t, id)
		if err != nil {
			return nil, err
		}
		return FolderOf(t, skill)
	})
}

func FolderOf(t *db.Tx, skill model.Skill) ([]model.SkillFile, error) {
	files, err := sqlite.All[model.SkillFile](t, "SELECT path, executable, content FROM skill_files WHERE skill_id = ? ORDER BY path", skill.ID)
	if err != nil {
		return nil, err
	}
	for i := range files {
		files[i].Content = sqlite.Blob(files[i].Content)
	}
	return append([]model.SkillFile{skill.MainFile()}, files...), nil
}

// CreateSkill stores a new skill.
func (s *Store) CreateSkill(ctx context.Context, companyID string, edit model.Edit[model.SkillFields]) (model.Skill, error) {
	return db.Creating(ctx, s.core, companyID, model.Skill{SkillHead: model.SkillHead{CompanyID: companyID}}, edit, SaveSkill)
}

// UpdateSkill changes a skill.
func (s *Store) UpdateSkill(ctx context.Context, id string, edit model.Edit[model.SkillFields]) (model.Skill, error) {
	return db.Updating(ctx, s.core, Skills, id, edit, SaveSkill)
}

func SaveSkill(t *db.Tx, skill model.Skill, edit model.Edit[model.SkillFields]) (model.Skill, error) {
	var next model.SkillFields
	if err := edit(&next); err != nil {
		return skill, err
	}
	if err := skill.Apply(next); err != nil {
		return skill, err
	}
	other, err := skillHeads.Find(t, "r.company_id = ? AND r.name = ? AND r.id <> ?", skill.CompanyID, skill.Name, skill.ID)
	if err != nil {
		return skill, err
	}
	if other != nil {
		return skill, model.ErrorAt("name", "", model.Errorf(model.Conflict, "There is a skill called %s already. Edit that one, or choose another name.", skill.Name))
	}
	values := sqlite.Columns{"company_id": skill.CompanyID, "name": skill.Name, "description": skill.Description, "instructions": skill.Instructions}
	skill, err = Skills.Save(t, skill.ID, values, "Skill "+skill.Name, model.OfCompany(skill.CompanyID))
	if err != nil {
		return skill, err
	}
	if next.Folder != nil {
		if err := replaceSkillFiles(t, skill.ID, next.Folder); err != nil {
			return skill, err
		}
	}
	if err := GiveSkill(t, skill, next.AgentIDs); err != nil {
		return skill, err
	}
	return Skills.Get(t, skill.ID)
}

// replaceSkillFiles stores all of a folder but its SKILL.md, which is written anew from the skill's fields.
func replaceSkillFiles(t *db.Tx, id string, folder []model.SkillFile) error {
	_, files, err := model.SplitSkillFolder(folder)
	if err != nil {
		return err
	}
	if err := t.Exec("DELETE FROM skill_files WHERE skill_id = ?", id); err != nil {
		return err
	}
	for _, file := range files {
		if err := t.Exec("INSERT INTO skill_files VALUES (?, ?, ?, ?)", id, file.Path, file.Executable, sqlite.Blob(file.Content)); err != nil {
			return err
		}
	}
	return nil
}

// GiveSkill makes some agents the only ones that have a skill, unless they are nil.
func GiveSkill(t *db.Tx, skill model.Skill, agentIDs *[]string) error {
	if agentIDs == nil {
		return nil
	}
	if err := t.Exec("DELETE FROM agent_skills WHERE skill_id = ?", skill.ID); err != nil {
		return err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(*agentIDs))) {
		if id == "" {
			continue
		}
		if err := db.Agents.CheckRef(t, "agentIds", new(&id), skill.CompanyID); err != nil {
			return err
		}
		if err := t.RefuseIfAny(model.Invalid, "SELECT name FROM agents WHERE id = ?1 AND (SELECT count(*) FROM agent_skills WHERE agent_id = ?1) >= "+strconv.Itoa(model.MaxAgentSkills),
			id, "An agent has at most %d skills. Take one from %s first.", model.MaxAgentSkills); err != nil {
			return err
		}
		if err := t.Exec("INSERT INTO agent_skills VALUES (?, ?)", id, skill.ID); err != nil {
			return err
		}
	}
	return nil
}

// RemoveSkill deletes a skill.
func (s *Store) RemoveSkill(ctx context.Context, id string) error {
	return db.Removing(ctx, s.core, Skills, id, func(t *db.Tx, skill model.Skill) error {
		return Skills.Remove(t, id, "Skill "+skill.Name, model.OfCompany(skill.CompanyID))
	})
}
