package pack

import (
	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/db"
)

// ReadSkillMain gives a skill the name, description and instructions that are
// not set yet, from the SKILL.md in its folder. Without a folder it does nothing.
func ReadSkillMain(skill *db.SkillFields) error {
	if skill.Folder == nil {
		return nil
	}
	main, _, err := db.SplitSkillFolder(skill.Folder)
	if err != nil {
		return err
	}
	doc := frontmatter.Parse(db.SkillMain, main.Content)
	var missing string
	if skill.Description == nil {
		skill.Description = new(doc.Get("description").Prose())
		if *skill.Description == "" {
			missing = "description"
		}
	}
	if skill.Name == nil {
		skill.Name = new(doc.Get("name").Text())
		if *skill.Name == "" {
			missing = "name"
		}
	}
	if skill.Instructions == nil {
		skill.Instructions = &doc.Body
	}
	switch {
	case doc.Err() != nil:
		return db.Errorf(db.Invalid, "%v", doc.Err())
	case missing != "" && !doc.HasFront:
		return db.Errorf(db.Invalid, `%s has no front matter. Start it with four lines: "---", "name: ...", "description: ..." and "---".`, db.SkillMain)
	case missing != "":
		return db.Errorf(db.Invalid, `The front matter of %s has no %s. Add a line that starts with "%[2]s: ".`, db.SkillMain, missing)
	}
	return nil
}
