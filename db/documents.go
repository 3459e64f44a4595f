package db

import (
	"cmp"
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	documentColumns = "SELECT seq, id, created_at, updated_at, author, author_name, company_id, title, version"
	versionColumns  = "SELECT seq, author, author_name, version, title, created_at"
)

var (
	documentHeads = newView[model.DocumentHead](documentColumns + " FROM documents r")
	documents     = newTable[model.Document]("documents", "document", documentColumns+", body FROM documents r")
	versionHeads  = newView[model.VersionHead](versionColumns + " FROM document_versions r")
)

// Document returns one document.
func (s *Store) Document(ctx context.Context, id string) (model.Document, error) {
	return documents.read(ctx, s, id)
}

// Documents lists a company's documents, oldest first.
func (s *Store) Documents(ctx context.Context, companyID string, page model.Page) (model.List[model.DocumentHead], error) {
	return documentHeads.page(ctx, s, inCompany(companyID), page)
}

// CreateDocument stores a new document by the context's actor.
func (s *Store) CreateDocument(ctx context.Context, companyID string, edit model.Edit[model.DocumentFields]) (model.Document, error) {
	return creating(ctx, s, companyID, model.Document{DocumentHead: model.DocumentHead{CompanyID: companyID}}, edit, (*tx).saveDocument)
}

// UpdateDocument adds a version, unless the edit changes nothing.
func (s *Store) UpdateDocument(ctx context.Context, id string, edit model.Edit[model.DocumentFields]) (model.Document, error) {
	return updating(ctx, s, documents, id, edit, (*tx).saveDocument)
}

func (t *tx) saveDocument(d model.Document, edit model.Edit[model.DocumentFields]) (model.Document, error) {
	next := model.DocumentFields{Title: d.Title, Body: d.Body}
	if err := edit(&next); err != nil {
		return d, err
	}
	if err := model.CheckName("title", &next.Title); err != nil {
		return d, err
	}
	switch {
	case len(next.Body) > model.MaxDocumentBytes:
		return d, model.Errorf(model.Invalid, "body is larger than the limit of %d MB. Split the document, or attach the file to a task.", model.MaxDocumentBytes>>20)
	case next.Title == d.Title && next.Body == d.Body:
		return d, nil
	case d.ID != "" && next.BaseVersion != 0 && next.BaseVersion != d.Version:
		return d, model.Errorf(model.Conflict, "%q is at version %d, saved by %s, and this edit is of version %d. Read it again, and make the change on that.",
			d.Title, d.Version, d.AuthorName, next.BaseVersion)
	}
	folded := strings.ToLower(next.Title)
	other, err := documentHeads.Find(t, "r.company_id = ? AND r.folded_title = ? AND r.id <> ?", d.CompanyID, folded, d.ID)
	if err != nil {
		return d, err
	}
	if other != nil {
		return d, model.Errorf(model.Conflict, "There is a document called %q already. Edit that one, or choose another title.", other.Title)
	}
	by, err := t.authorship()
	if err != nil {
		return d, err
	}
	d, err = documents.save(t, d.ID, sqlite.ColumnsOf(by).With("company_id", d.CompanyID).With("title", next.Title).With("folded_title", folded).
		With("body", next.Body).With("version", d.Version+1), "Document "+next.Title, model.OfCompany(d.CompanyID))
	if err != nil {
		return d, err
	}
	return d, t.Exec(`INSERT INTO document_versions (document_id, version, title, author, author_name, created_at, body)
		SELECT id, version, title, author, author_name, updated_at, body FROM documents WHERE id = ?`, d.ID)
}

// RemoveDocument deletes a document with its versions.
func (s *Store) RemoveDocument(ctx context.Context, id string) error {
	return removing(ctx, s, documents, id, func(t *tx, d model.Document) error {
		return documents.remove(t, id, "Document "+d.Title, model.OfCompany(d.CompanyID))
	})
}

// DocumentVersions lists the saves of a document, newest first.
func (s *Store) DocumentVersions(ctx context.Context, id string, page model.Page) (model.List[model.VersionHead], error) {
	return versionHeads.page(ctx, s, sqlite.Filter{NewestFirst: true}.And("r.document_id = ?", id), page)
}

// DocumentVersion returns a document as one save left it.
func (s *Store) DocumentVersion(ctx context.Context, id string, version int) (model.DocumentVersion, error) {
	return reading(ctx, s, func(t *tx) (model.DocumentVersion, error) { return t.documentVersion(id, version) })
}

func (t *tx) documentVersion(id string, version int) (model.DocumentVersion, error) {
	v, found, err := sqlite.First[model.DocumentVersion](t, versionColumns+", body FROM document_versions WHERE document_id = ? AND version = ?", id, version)
	if found || err != nil {
		return v, err
	}
	d, err := documents.Get(t, id)
	if err == nil {
		err = model.Errorf(model.NotFound, "%q has no version %d. Its versions are 1 to %d.", d.Title, version, d.Version)
	}
	return v, err
}

// RestoreDocument saves the title and body of an earlier version as the next one.
func (s *Store) RestoreDocument(ctx context.Context, id string, version int) (model.Document, error) {
	return writingOnce(ctx, s, func(t *tx) (model.Document, error) {
		d, err := documents.Get(t, id)
		if err != nil {
			return d, err
		}
		return t.saveDocument(d, func(next *model.DocumentFields) error {
			old, err := t.documentVersion(id, version)
			next.Title, next.Body = old.Title, old.Body
			return err
		})
	})
}

// CompareDocument compares two versions. A zero to is the latest, and a zero
// from the one before to, which for the first is an empty page.
func (s *Store) CompareDocument(ctx context.Context, id string, from, to int) (model.Comparison, error) {
	return reading(ctx, s, func(t *tx) (model.Comparison, error) {
		d, err := documents.Get(t, id)
		c := model.Comparison{To: cmp.Or(to, d.Version)}
		c.From = cmp.Or(from, c.To-1)
		var bodies [2]string
		for i, version := range []int{c.From, c.To} {
			if err == nil && version > 0 {
				var v model.DocumentVersion
				if v, err = t.documentVersion(id, version); v.Body != "" {
					bodies[i] = strings.TrimSuffix(v.Body, "\n") + "\n"
				}
			}
		}
		c.Patch = strings.TrimPrefix(udiff.Unified("a", "b", bodies[0], bodies[1]), "--- a\n+++ b\n")
		return c, err
	})
}
