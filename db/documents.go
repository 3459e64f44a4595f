package db

import (
	"cmp"
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// MaxDocumentBytes bounds a document's body, of which each version keeps a copy.
const MaxDocumentBytes = 1 << 20

// DocumentFields are what a save of a document says.
type DocumentFields struct {
	Title       string `json:"title" doc:"Unique in its company, ignoring case."`
	Body        string `json:"body" doc:"Markdown, of at most 1 MB."`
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

func (v VersionHead) position() int64 { return v.Seq }

// DocumentVersion is a document as one save left it.
type DocumentVersion struct {
	VersionHead
	Body string `json:"body"`
}

const (
	documentColumns = "SELECT seq, id, created_at, updated_at, author, author_name, company_id, title, version"
	versionColumns  = "SELECT seq, author, author_name, version, title, created_at"
)

var (
	documentHeads = table[DocumentHead]{query: documentColumns + " FROM documents r"}
	documents     = table[Document]{name: "documents", noun: "document", query: documentColumns + ", body FROM documents r"}
	versionHeads  = table[VersionHead]{query: versionColumns + " FROM document_versions r"}
)

// Document returns one document.
func (s *Store) Document(ctx context.Context, id string) (Document, error) {
	return documents.read(ctx, s, id)
}

// Documents lists a company's documents, oldest first.
func (s *Store) Documents(ctx context.Context, companyID string, page Page) (List[DocumentHead], error) {
	return documentHeads.page(ctx, s, inCompany(companyID), page)
}

// CreateDocument stores a new document by the context's actor.
func (s *Store) CreateDocument(ctx context.Context, companyID string, edit Edit[DocumentFields]) (Document, error) {
	return creating(ctx, s, companyID, Document{DocumentHead: DocumentHead{CompanyID: companyID}}, edit, (*tx).saveDocument)
}

// UpdateDocument adds a version, unless the edit changes nothing.
func (s *Store) UpdateDocument(ctx context.Context, id string, edit Edit[DocumentFields]) (Document, error) {
	return updating(ctx, s, documents, id, edit, (*tx).saveDocument)
}

func (t *tx) saveDocument(d Document, edit Edit[DocumentFields]) (Document, error) {
	next := DocumentFields{Title: d.Title, Body: d.Body}
	if err := edit(&next); err != nil {
		return d, err
	}
	if err := checkName("title", &next.Title); err != nil {
		return d, err
	}
	switch {
	case len(next.Body) > MaxDocumentBytes:
		return d, Errorf(Invalid, "body is larger than the limit of %d MB. Split the document, or attach the file to a task.", MaxDocumentBytes>>20)
	case next.Title == d.Title && next.Body == d.Body:
		return d, nil
	case d.ID != "" && next.BaseVersion != 0 && next.BaseVersion != d.Version:
		return d, Errorf(Conflict, "%q is at version %d, saved by %s, and this edit is of version %d. Read it again, and make the change on that.",
			d.Title, d.Version, d.AuthorName, next.BaseVersion)
	}
	folded := strings.ToLower(next.Title)
	other, err := documentHeads.find(t, "r.company_id = ? AND r.folded_title = ? AND r.id <> ?", d.CompanyID, folded, d.ID)
	if err != nil {
		return d, err
	}
	if other != nil {
		return d, Errorf(Conflict, "There is a document called %q already. Edit that one, or choose another title.", other.Title)
	}
	by, err := t.authorship()
	if err != nil {
		return d, err
	}
	d, err = documents.save(t, d.ID, columnsOf(by).with("company_id", d.CompanyID).with("title", next.Title).with("folded_title", folded).
		with("body", next.Body).with("version", d.Version+1), "Document "+next.Title, ofCompany(d.CompanyID))
	if err != nil {
		return d, err
	}
	return d, t.exec(`INSERT INTO document_versions (document_id, version, title, author, author_name, created_at, body)
		SELECT id, version, title, author, author_name, updated_at, body FROM documents WHERE id = ?`, d.ID)
}

// RemoveDocument deletes a document with its versions.
func (s *Store) RemoveDocument(ctx context.Context, id string) error {
	return removing(ctx, s, documents, id, func(t *tx, d Document) error {
		return documents.remove(t, id, "Document "+d.Title, ofCompany(d.CompanyID))
	})
}

// DocumentVersions lists the saves of a document, newest first.
func (s *Store) DocumentVersions(ctx context.Context, id string, page Page) (List[VersionHead], error) {
	return versionHeads.page(ctx, s, filter{newestFirst: true}.and("r.document_id = ?", id), page)
}

// DocumentVersion returns a document as one save left it.
func (s *Store) DocumentVersion(ctx context.Context, id string, version int) (DocumentVersion, error) {
	return reading(ctx, s, func(t *tx) (DocumentVersion, error) { return t.documentVersion(id, version) })
}

func (t *tx) documentVersion(id string, version int) (DocumentVersion, error) {
	v, found, err := first[DocumentVersion](t, versionColumns+", body FROM document_versions WHERE document_id = ? AND version = ?", id, version)
	if found || err != nil {
		return v, err
	}
	d, err := documents.get(t, id)
	if err == nil {
		err = Errorf(NotFound, "%q has no version %d. Its versions are 1 to %d.", d.Title, version, d.Version)
	}
	return v, err
}

// RestoreDocument saves the title and body of an earlier version as the next one.
func (s *Store) RestoreDocument(ctx context.Context, id string, version int) (Document, error) {
	return writingOnce(ctx, s, func(t *tx) (Document, error) {
		d, err := documents.get(t, id)
		if err != nil {
			return d, err
		}
		return t.saveDocument(d, func(next *DocumentFields) error {
			old, err := t.documentVersion(id, version)
			next.Title, next.Body = old.Title, old.Body
			return err
		})
	})
}

// Comparison is what changed in a document's body from one version to another.
type Comparison struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Patch string `json:"patch" doc:"The hunks of a unified diff; empty if the bodies are the same."`
}

// CompareDocument compares two versions. A zero to is the latest, and a zero
// from the one before to, which for the first is an empty page.
func (s *Store) CompareDocument(ctx context.Context, id string, from, to int) (Comparison, error) {
	return reading(ctx, s, func(t *tx) (Comparison, error) {
		d, err := documents.get(t, id)
		c := Comparison{To: cmp.Or(to, d.Version)}
		c.From = cmp.Or(from, c.To-1)
		var bodies [2]string
		for i, version := range []int{c.From, c.To} {
			if err == nil && version > 0 {
				var v DocumentVersion
				if v, err = t.documentVersion(id, version); v.Body != "" {
					bodies[i] = strings.TrimSuffix(v.Body, "\n") + "\n"
				}
			}
		}
		c.Patch = strings.TrimPrefix(udiff.Unified("a", "b", bodies[0], bodies[1]), "--- a\n+++ b\n")
		return c, err
	})
}
