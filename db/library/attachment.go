package library

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// The limits of attachments. Every run on a task gets a copy of all that it has.
// maxIndexedBytes is how far into a text file search looks.
const maxIndexedBytes = 256 << 10

var attachments = db.NewTable[model.Attachment]("attachments", "attachment", "SELECT seq, id, created_at, updated_at, author, author_name, company_id, task_id, name, size FROM attachments r")

// Attachment returns one attachment, without its content.
func (s *Store) Attachment(ctx context.Context, id string) (model.Attachment, error) {
	return attachments.Read(ctx, s.core, id)
}

// Attachments lists a task's attachments, oldest first.
func (s *Store) Attachments(ctx context.Context, taskID string, page model.Page) (model.List[model.Attachment], error) {
	return attachments.Page(ctx, s.core, sqlite.Filter{}.And("r.task_id = ?", taskID), page)
}

// AttachmentContent returns an attachment with its bytes.
func (s *Store) AttachmentContent(ctx context.Context, id string) (a model.Attachment, content []byte, err error) {
	err = s.core.Read(ctx, func(t *db.Tx) (err error) {
		a, err = attachments.Get(t, id)
		if err != nil {
			return err
		}
		content, err = sqlite.Scalar[[]byte](t, "SELECT content FROM attachments WHERE id = ?", id)
		return err
	})
	return a, content, err
}

// Attach adds a file to a task. A name that is taken gets a number.
func (s *Store) Attach(ctx context.Context, taskID, name string, content []byte) (model.Attachment, error) {
	if err := model.CheckAttachmentSize(name, int64(len(content))); err != nil {
		return model.Attachment{}, err
	}
	text := SearchableText(content)
	return db.WritingOnce(ctx, s.core, func(t *db.Tx) (model.Attachment, error) { return Attach(t, taskID, name, content, text) })
}

// AttachArtifact keeps a file that a run has submitted with its task, in place of what an earlier run submitted from that path.
func (s *Store) AttachArtifact(ctx context.Context, run model.Run, path, name string, content []byte) error {
	text := SearchableText(content)
	if run.AgentID != nil {
		ctx = db.WithActor(ctx, model.AgentActor(*run.AgentID))
	}
	return s.core.Write(ctx, func(t *db.Tx) error {
		same, err := sqlite.Scalar[bool](t, "SELECT 1 FROM attachments WHERE task_id = ? AND artifact = ? AND content = ?", run.TaskID, path, sqlite.Blob(content))
		if err != nil {
			return err
		}
		if same {
			return nil
		}
		if err := t.Exec("DELETE FROM attachments WHERE task_id = ? AND artifact = ?", run.TaskID, path); err != nil {
			return err
		}
		a, err := Attach(t, run.TaskID, name, content, text)
		if err != nil {
			return err
		}
		return attachments.Update(t, a.ID, sqlite.Columns{"artifact": path})
	})
}

// Attach takes the SearchableText of the content as text.
func Attach(t *db.Tx, taskID, name string, content []byte, text string) (a model.Attachment, err error) {
	task, err := db.Tasks.Get(t, taskID)
	if err != nil {
		return a, err
	}
	others, err := attachments.Where(t, "r.task_id = ?", taskID)
	if err != nil {
		return a, err
	}
	if err := model.CheckRoom(task, others, len(content)); err != nil {
		return a, err
	}
	by, err := t.Authorship()
	if err != nil {
		return a, err
	}
	name = model.FreeName(model.PortableName(name), others)
	values := sqlite.ColumnsOf(by).With("company_id", task.CompanyID).With("task_id", taskID).With("name", name).
		With("size", len(content)).With("content", sqlite.Blob(content)).With("searchable", text)
	return attachments.SaveSaying(t, "", values, name+" was attached to "+task.Key, task.About())
}

// SearchableText returns the start of a UTF-8 text, and nothing of any other file.
func SearchableText(content []byte) string {
	if bytes.IndexByte(content, 0) >= 0 || !utf8.Valid(content) {
		return ""
	}
	return strings.ToValidUTF8(string(content[:min(len(content), maxIndexedBytes)]), "")
}

// RemoveAttachment deletes an attachment.
func (s *Store) RemoveAttachment(ctx context.Context, id string) error {
	return db.Removing(ctx, s.core, attachments, id, func(t *db.Tx, a model.Attachment) error {
		return attachments.Remove(t, id, "Attachment "+a.Name, model.Event{CompanyID: &a.CompanyID, TaskID: &a.TaskID})
	})
}
