package model

// ChannelFields are the fields of a channel that can be set.
type ChannelFields struct {
	Name        string `json:"name" doc:"For a direct conversation: who is in it."`
	Description string `json:"description" text:"prose"`
}

// Channel is a place for messages: open to the whole company, or direct between two.
type Channel struct {
	Record
	ChannelFields
	CompanyID     string          `json:"companyId"`
	Members       JSONList[Actor] `json:"members" doc:"The two of a direct conversation, each user or agent:<id>; otherwise empty."`
	Unread        int             `json:"unread" doc:"The messages that the person has not seen, up to 100. Those between two agents do not count."`
	LastMessageAt *Time           `json:"lastMessageAt" format:"date-time"`
	ReadUpTo      int64           `json:"-"`
	WakeChain     int             `json:"-"`
}

// Direct reports whether the channel is a conversation of two.
func (c Channel) Direct() bool { return len(c.Members) > 0 }

// Label is what people call a channel.
func (c Channel) Label() string {
	if c.Direct() {
		return "the conversation of " + c.Name
	}
	return "#" + c.Name
}

// Message is something said in a channel.
type Message struct {
	Record
	CompanyID  string `json:"companyId"`
	ChannelID  string `json:"channelId"`
	Author     Actor  `json:"author" doc:"user, system or agent:<id>."`
	AuthorName string `json:"authorName"`
	Body       string `json:"body"`
	BodyParts  string `json:"-"`
}
