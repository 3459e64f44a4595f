package pack

import (
	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/db/model"
)

// ReadSkillMain gives a skill the name, description and instructions that are
// not set yet, from the SKILL.md in its folder. Without a folder it does nothing.
func ReadSkillMain(skill *model.SkillFields) error {
	if skill.Folder == nil {
		return nil
	}
	main, _, err := model.SplitSkillFolder(skill.Folder)
	if err != nil {
		return err
	}
	doc := frontmatter.Parse(model.SkillMain, main.Content)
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
		return model.Errorf(model.Invalid, "%v", doc.Err())
	case missing != "" && !doc.HasFront:
		return model.Errorf(model.Invalid, `%s has no front matter. Start it with four lines: "---", "name: ...", "description: ..." and "---".`, model.SkillMain)
	case missing != "":
		return model.Errorf(model.Invalid, `The front matter of %s has no %s. Add a line that starts with "%[2]s: ".`, model.SkillMain, missing)
	}
	return nil
}
