package model

// RunInputs is what a run gets to read: its agent's skills and its task's attachments.
type RunInputs struct {
	Skills      []InputSkill
	Attachments []InputFile
}

// InputSkill is a skill with all its files.
type InputSkill struct {
	Name, Description string
	Files             []SkillFile
}

// InputFile is an attachment with its bytes.
type InputFile struct {
	Name    string
	Content []byte
}

// DeliveredFile is an attachment of a blocker or a subtask that is done.
type DeliveredFile struct {
	TaskKey, Name string
	Content       []byte
}
