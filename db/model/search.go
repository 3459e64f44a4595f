package model

// Match is a record that a search found.
type Match struct {
	Kind      string     `json:"kind" enum:"task,comment,handoff,document,message,attachment,skill,digest"`
	ID        string     `json:"id" doc:"That of the record. For a handoff, that of the run that it follows."`
	TaskID    string     `json:"taskId,omitempty" doc:"Set for a task, and for its comments, handoffs and attachments."`
	TaskKey   string     `json:"taskKey,omitempty"`
	ChannelID string     `json:"channelId,omitempty" doc:"Set for a message."`
	Title     string     `json:"title" doc:"That of the task or document, the name of the attachment or skill, who wrote the message and where, or the digest's date."`
	Status    TaskStatus `json:"status,omitempty" doc:"The task's."`
	Exact     bool       `json:"exact" doc:"Set if the text is its key, its number or its whole title. These come first."`
	Excerpt   []string   `json:"excerpt" db:"-" doc:"Text around the match, in pieces: the second, fourth and so on are the words that matched."`
	Marked    string     `json:"-"`
}
