package model

// MaxDocumentBytes bounds a document's body, of which each version keeps a copy.
const MaxDocumentBytes = 1 << 20

// DocumentFields are what a save of a document says.
type DocumentFields struct {
	Title       string `json:"title" doc:"Unique in its company, ignoring case."`
	Body        string `json:"body" text:"own" doc:"Markdown, of at most 1 MB."`
	BaseVersion int    `json:"baseVersion" minimum:"0" doc:"The version that was edited. The save is refused with conflict unless that is the latest."`
}

// DocumentHead is a document without its body. Its author is that of the latest version.
type DocumentHead struct {
	Record
	Authorship
	CompanyID string `json:"companyId"`
	Title     string `json:"title"`
	Version   int    `json:"version" doc:"Counts the saves, from 1."`
}

// Document is a page of markdown that a company shares.
type Document struct {
	DocumentHead
	Body string `json:"body"`
}

// VersionHead is one save of a document, without its body.
type VersionHead struct {
	Authorship
	Seq       int64  `json:"-"`
	Version   int    `json:"version"`
	Title     string `json:"title"`
	CreatedAt Time   `json:"createdAt" format:"date-time"`
}

func (v VersionHead) Position() int64 { return v.Seq }

// DocumentVersion is a document as one save left it.
type DocumentVersion struct {
	VersionHead
	Body string `json:"body"`
}

// Comparison is what changed in a document's body from one version to another.
type Comparison struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Patch string `json:"patch" doc:"The hunks of a unified diff; empty if the bodies are the same."`
}
