package db

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// The limits of attachments. Every run on a task gets a copy of all that it has.
// maxIndexedBytes is how far into a text file search looks.
const maxIndexedBytes = 256 << 10

var attachments = newTable[model.Attachment]("attachments", "attachment", "SELECT seq, id, created_at, updated_at, author, author_name, company_id, task_id, name, size FROM attachments r")

// Attachment returns one attachment, without its content.
func (s *Store) Attachment(ctx context.Context, id string) (model.Attachment, error) {
	return attachments.read(ctx, s, id)
}

// Attachments lists a task's attachments, oldest first.
func (s *Store) Attachments(ctx context.Context, taskID string, page model.Page) (model.List[model.Attachment], error) {
	return attachments.page(ctx, s, sqlite.Filter{}.And("r.task_id = ?", taskID), page)
}

// AttachmentContent returns an attachment with its bytes.
func (s *Store) AttachmentContent(ctx context.Context, id string) (a model.Attachment, content []byte, err error) {
	err = s.read(ctx, func(t *tx) (err error) {
		if a, err = attachments.Get(t, id); err == nil {
			content, err = sqlite.Scalar[[]byte](t, "SELECT content FROM attachments WHERE id = ?", id)
		}
		return err
	})
	return a, content, err
}

// Attach adds a file to a task. A name that is taken gets a number.
func (s *Store) Attach(ctx context.Context, taskID, name string, content []byte) (model.Attachment, error) {
	if err := model.CheckAttachmentSize(name, int64(len(content))); err != nil {
		return model.Attachment{}, err
	}
	text := searchableText(content)
	return writingOnce(ctx, s, func(t *tx) (model.Attachment, error) { return t.attach(taskID, name, content, text) })
}

// AttachArtifact keeps a file that a run has submitted with its task, in place of what an earlier run submitted from that path.
func (s *Store) AttachArtifact(ctx context.Context, run model.Run, path, name string, content []byte) error {
	text := searchableText(content)
	if run.AgentID != nil {
		ctx = WithActor(ctx, model.AgentActor(*run.AgentID))
	}
	return s.write(ctx, func(t *tx) error {
		same, err := sqlite.Scalar[bool](t, "SELECT 1 FROM attachments WHERE task_id = ? AND artifact = ? AND content = ?", run.TaskID, path, sqlite.Blob(content))
		if same || err != nil {
			return err
		}
		if err := t.Exec("DELETE FROM attachments WHERE task_id = ? AND artifact = ?", run.TaskID, path); err != nil {
			return err
		}
		a, err := t.attach(run.TaskID, name, content, text)
		if err != nil {
			return err
		}
		return attachments.Update(t, a.ID, sqlite.Columns{"artifact": path})
	})
}

// attach takes the searchableText of the content as text.
func (t *tx) attach(taskID, name string, content []byte, text string) (a model.Attachment, err error) {
	var (
		task   model.Task
		others []model.Attachment
		by     model.Authorship
	)
	task, err = tasks.Get(t, taskID)
	if err != nil {
		return a, err
	}
	others, err = attachments.Where(t, "r.task_id = ?", taskID)
	if err != nil {
		return a, err
	}
	if err := model.CheckRoom(task, others, len(content)); err != nil {
		return a, err
	}
	by, err = t.authorship()
	if err != nil {
		return a, err
	}
	name = model.FreeName(model.PortableName(name), others)
	values := sqlite.ColumnsOf(by).With("company_id", task.CompanyID).With("task_id", taskID).With("name", name).
		With("size", len(content)).With("content", sqlite.Blob(content)).With("searchable", text)
	return attachments.saveSaying(t, "", values, name+" was attached to "+task.Key, task.About())
}

// searchableText returns the start of a UTF-8 text, and nothing of any other file.
func searchableText(content []byte) string {
	if bytes.IndexByte(content, 0) >= 0 || !utf8.Valid(content) {
		return ""
	}
	return strings.ToValidUTF8(string(content[:min(len(content), maxIndexedBytes)]), "")
}

// RemoveAttachment deletes an attachment.
func (s *Store) RemoveAttachment(ctx context.Context, id string) error {
	return removing(ctx, s, attachments, id, func(t *tx, a model.Attachment) error {
		return attachments.remove(t, id, "Attachment "+a.Name, model.Event{CompanyID: &a.CompanyID, TaskID: &a.TaskID})
	})
}
