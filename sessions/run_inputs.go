package sessions

import (
	"fmt"
	"path/filepath"

	"github.com/agentco/agentco/db/model"
)

// The folders of the files that a run is given.
const (
	SkillsDir      = "skills"
	AttachmentsDir = "attachments"
	DeliveredDir   = "delivered"
	// ImagesDir has the images that had to be converted for the model.
	ImagesDir = "images"
)

// RunInputs returns the part of a prompt that lists the files in dir.
func RunInputs(given model.RunInputs, delivered []model.DeliveredFile, dir string) string {
	var skills, attachments, others []string
	for _, skill := range given.Skills {
		skills = append(skills, fmt.Sprintf("%s: %s (%s)", skill.Name, line(skill.Description, 2000), filepath.Join(dir, SkillsDir, skill.Name, model.SkillMain)))
	}
	for _, file := range given.Attachments {
		attachments = append(attachments, fmt.Sprintf("%s (%d bytes)", filepath.Join(dir, AttachmentsDir, file.Name), len(file.Content)))
	}
	for _, file := range delivered {
		others = append(others, fmt.Sprintf("%s (%d bytes)", filepath.Join(dir, DeliveredDir, file.TaskKey, file.Name), len(file.Content)))
	}
	var p page
	p.add("# Files for this run")
	p.add("These are copies, which go when this run ends. Any such paths from an earlier run no longer exist.")
	p.list("Your skills: read one when its description fits the work, and follow it", skills)
	p.list("The task's attachments", attachments)
	p.list("The attachments of related tasks that are done", others)
	return p.String()
}

// Attached tells an agent where the person's attachment is. refusal, if set, is why it is not shown that image.
func Attached(file model.InputFile, dir string, refusal error) string {
	path := filepath.Join(dir, AttachmentsDir, file.Name)
	switch {
	case refusal != nil:
		return fmt.Sprintf("The person has attached the image %s. It does not come with this message, because %v. If you need to see it, look at a smaller copy.", path, refusal)
	case IsImage(file.Content):
		return fmt.Sprintf("The person has attached the image %s.", path)
	}
	return fmt.Sprintf("The person has attached %s (%d bytes).", path, len(file.Content))
}
