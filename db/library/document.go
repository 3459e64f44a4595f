package library

import (
	"cmp"
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	documentColumns = "SELECT seq, id, created_at, updated_at, author, author_name, company_id, title, version"
	versionColumns  = "SELECT seq, author, author_name, version, title, created_at"
)

var (
	documentHeads = db.NewView[model.DocumentHead](documentColumns + " FROM documents r")
	Documents     = db.NewTable[model.Document]("documents", "document", documentColumns+", body FROM documents r")
	versionHeads  = db.NewView[model.VersionHead](versionColumns + " FROM document_versions r")
)

// Document returns one document.
func (s *Store) Document(ctx context.Context, id string) (model.Document, error) {
	return Documents.Read(ctx, s.core, id)
}

// Documents lists a company's documents, oldest first.
func (s *Store) Documents(ctx context.Context, companyID string, page model.Page) (model.List[model.DocumentHead], error) {
	return documentHeads.Page(ctx, s.core, db.InCompany(companyID), page)
}

// CreateDocument stores a new document by the context's actor.
func (s *Store) CreateDocument(ctx context.Context, companyID string, edit model.Edit[model.DocumentFields]) (model.Document, error) {
	return db.Creating(ctx, s.core, companyID, model.Document{DocumentHead: model.DocumentHead{CompanyID: companyID}}, edit, SaveDocument)
}

// UpdateDocument adds a version, unless the edit changes nothing.
func (s *Store) UpdateDocument(ctx context.Context, id string, edit model.Edit[model.DocumentFields]) (model.Document, error) {
	return db.Updating(ctx, s.core, Documents, id, edit, SaveDocument)
}

func SaveDocument(t *db.Tx, d model.Document, edit model.Edit[model.DocumentFields]) (model.Document, error) {
	next := model.DocumentFields{Title: d.Title, Body: d.Body}
	if err := edit(&next); err != nil {
		return d, err
	}
	if err := model.CheckName("title", &next.Title); err != nil {
		return d, err
	}
	switch {
	case len(next.Body) > model.MaxDocumentBytes:
		return d, model.FieldErrorf("body", "is larger than the limit of %d MB. Split the document, or attach the file to a task.", model.MaxDocumentBytes>>20)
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
		return d, model.ErrorAt("title", "", model.Errorf(model.Conflict, "There is a document called %q already. Edit that one, or choose another title.", other.Title))
	}
	by, err := t.Authorship()
	if err != nil {
		return d, err
	}
	d, err = Documents.Save(t, d.ID, sqlite.ColumnsOf(by).With("company_id", d.CompanyID).With("title", next.Title).With("folded_title", folded).
		With("body", next.Body).With("version", d.Version+1), "Document "+next.Title, model.OfCompany(d.CompanyID))
	if err != nil {
		return d, err
	}
	return d, t.Exec(`INSERT INTO document_versions (document_id, version, title, author, author_name, created_at, body)
		SELECT id, version, title, author, author_name, updated_at, body FROM documents WHERE id = ?`, d.ID)
}

// RemoveDocument deletes a document with its versions.
func (s *Store) RemoveDocument(ctx context.Context, id string) error {
	return db.Removing(ctx, s.core, Documents, id, func(t *db.Tx, d model.Document) error {
		return Documents.Remove(t, id, "Document "+d.Title, model.OfCompany(d.CompanyID))
	})
}

// DocumentVersions lists the saves of a document, newest first.
func (s *Store) DocumentVersions(ctx context.Context, id string, page model.Page) (model.List[model.VersionHead], error) {
	return versionHeads.Page(ctx, s.core, sqlite.Filter{NewestFirst: true}.And("r.document_id = ?", id), page)
}

// DocumentVersion returns a document as one save left it.
func (s *Store) DocumentVersion(ctx context.Context, id string, version int) (model.DocumentVersion, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.DocumentVersion, error) { return readVersion(t, id, version) })
}

func readVersion(t *db.Tx, id string, version int) (model.DocumentVersion, error) {
	v, found, err := sqlite.First[model.DocumentVersion](t, versionColumns+", body FROM document_versions WHERE document_id = ? AND version = ?", id, version)
	if err != nil {
		return v, err
	}
	if found {
		return v, nil
	}
	d, err := Documents.Get(t, id)
	if err != nil {
		return v, err
	}
	return v, model.Errorf(model.NotFound, "%q has no version %d. Its versions are 1 to %d.", d.Title, version, d.Version)
}

// RestoreDocument saves the title and body of an earlier version as the next one.
func (s *Store) RestoreDocument(ctx context.Context, id string, version int) (model.Document, error) {
	return db.WritingOnce(ctx, s.core, func(t *db.Tx) (model.Document, error) {
		d, err := Documents.Get(t, id)
		if err != nil {
			return d, err
		}
		return SaveDocument(t, d, func(next *model.DocumentFields) error {
			old, err := readVersion(t, id, version)
			if err != nil {
				return err
			}
			next.Title, next.Body = old.Title, old.Body
			return nil
		})
	})
}

// CompareDocument compares two versions. A zero to is the latest, and a zero
// from the one before to, which for the first is an empty page.
func (s *Store) CompareDocument(ctx context.Context, id string, from, to int) (model.Comparison, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Comparison, error) {
		d, err := Documents.Get(t, id)
		if err != nil {
			return model.Comparison{}, err
		}
		c := model.Comparison{To: cmp.Or(to, d.Version)}
		c.From = cmp.Or(from, c.To-1)
		before, err := bodyToCompare(t, id, c.From)
		if err != nil {
			return c, err
		}
		after, err := bodyToCompare(t, id, c.To)
		if err != nil {
			return c, err
		}
		c.Patch = strings.TrimPrefix(udiff.Unified("a", "b", before, after), "--- a\n+++ b\n")
		return c, nil
	})
}

// bodyToCompare returns the body of a version, ended by a line break. Before version 1 it is empty.
func bodyToCompare(t *db.Tx, id string, version int) (string, error) {
	if version <= 0 {
		return "", nil
	}
	v, err := readVersion(t, id, version)
	if err != nil {
		return "", err
	}
	if v.Body == "" {
		return "", nil
	}
	return strings.TrimSuffix(v.Body, "\n") + "\n", nil
}
