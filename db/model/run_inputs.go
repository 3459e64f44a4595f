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
	// ID is set for one that the person has attached to the run's own task.
	ID string
}

// ShownAttachment is one of the person's that a run has been told of.
type ShownAttachment struct {
	AttachmentID string
	// ImageBytes is the size of the image that goes to the model, or 0 if it is only told where the file is.
	ImageBytes int64
}

// DeliveredFile is an attachment of a blocker or a subtask that is done.
type DeliveredFile struct {
	TaskKey, Name string
	Content       []byte
}
