package model

// DigestHead is a digest without its text.
type DigestHead struct {
	Seq      int64  `json:"-"`
	Date     string `json:"date" format:"date"`
	Headline string `json:"headline" doc:"The day in one line."`
}

func (d DigestHead) Position() int64 { return d.Seq }

// Digest is one day of a company, in the app's time zone.
type Digest struct {
	DigestHead
	Body string `json:"body" doc:"Markdown."`
}

// Today stands for the current date.
const Today = "today"
