package model

import (
	"strings"
	"unicode/utf8"
)

// SkillFields are the fields of a skill that can be set. Those that are nil stay as they are.
type SkillFields struct {
	Name         *string     `json:"name,omitempty" doc:"It is stored in lower case, with hyphens between its words."`
	Description  *string     `json:"description,omitempty" text:"own" doc:"What it does and when to use it, by which an agent picks it."`
	Instructions *string     `json:"instructions,omitempty" text:"own" doc:"SKILL.md without its front matter."`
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

// MaxSkillName is in characters.
const MaxSkillName = 64

// MaxAgentSkills is the most skills that an agent has.
const MaxAgentSkills = 50

// Apply checks the fields that are set, and makes them the skill's.
func (skill *Skill) Apply(next SkillFields) error {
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
		return FieldErrorf("name", "is required.")
	case len(name) > MaxSkillName || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || PortableName(name) != name:
		return FieldErrorf("name", "%.80q cannot name a skill's folder. Use at most %d of the letters a to z, digits and hyphens.", skill.Name, MaxSkillName)
	case skill.Description == "":
		return FieldErrorf("description", "is required: it tells an agent when to use the skill.")
	case utf8.RuneCountInString(skill.Description) > MaxSkillDescription:
		return FieldErrorf("description", "is longer than %d characters. Move the details to the instructions.", MaxSkillDescription)
	case len(skill.Instructions) > MaxDocumentBytes:
		return FieldErrorf("instructions", "are larger than the limit of %d MB. Move the details to other files of the skill.", MaxDocumentBytes>>20)
	}
	skill.Name = name
	return nil
}
