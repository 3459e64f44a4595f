package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var comments = NewTable[model.Comment]("comments", "comment", "SELECT r.* FROM comments r")

// Comment returns one comment.
func (s *Store) Comment(ctx context.Context, id string) (model.Comment, error) {
	return comments.Read(ctx, s, id)
}

// Comments lists a task's comments, oldest first.
func (s *Store) Comments(ctx context.Context, taskID string, page model.Page) (model.List[model.Comment], error) {
	return comments.Page(ctx, s, sqlite.Filter{}.And("r.task_id = ?", taskID), page)
}

// CreateComment stores a comment by the context's actor, and wakes the agents that it mentions. The
// person's is sent to the task's live run.
func (s *Store) CreateComment(ctx context.Context, taskID string, edit model.Edit[model.CommentFields]) (model.Comment, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Comment, error) { return t.createComment(taskID, edit) })
}

// CreateComments stores several at once, so that an agent gets them together.
func (s *Store) CreateComments(ctx context.Context, taskID string, edits []model.Edit[model.CommentFields]) ([]model.Comment, error) {
	return WritingOnce(ctx, s, func(t *Tx) (created []model.Comment, err error) {
		for _, edit := range edits {
			c, err := t.createComment(taskID, edit)
			if err != nil {
				return nil, err
			}
			created = append(created, c)
		}
		return created, nil
	})
}

func (t *Tx) createComment(taskID string, edit model.Edit[model.CommentFields]) (model.Comment, error) {
	task, err := Tasks.Get(t, taskID)
	if err != nil {
		return model.Comment{}, err
	}
	by, err := t.actingRun()
	if err != nil {
		return model.Comment{}, err
	}
	place, delivery := conversationOn(task), model.CommentNotSent
	listener, err := t.listeningRun(task)
	if err != nil {
		return model.Comment{}, err
	}
	if listener != nil && t.Actor == model.User {
		place.present, delivery = model.OrZero(listener.AgentID), model.CommentSent
	}
	c, err := t.comment(task, t.Actor, delivery, edit)
	if err != nil {
		return c, err
	}
	return c, t.wakeAddressed(place, by, c.Body)
}

func (t *Tx) comment(task model.Task, author model.Actor, delivery model.CommentDelivery, edit model.Edit[model.CommentFields]) (c model.Comment, err error) {
	c = model.Comment{CompanyID: task.CompanyID, TaskID: task.ID, Author: author, Delivery: delivery}
	c.AuthorName, err = t.nameOf(author)
	if err != nil {
		return c, err
	}
	return t.saveComment(c, edit)
}

// addComment adds a comment, unless body is blank.
func (t *Tx) addComment(task model.Task, author model.Actor, body string) error {
	if model.IsBlank(body) {
		return nil
	}
	_, err := t.comment(task, author, model.CommentNotSent, func(c *model.CommentFields) error { c.Body = body; return nil })
	return err
}

// UpdateComment changes a comment.
func (s *Store) UpdateComment(ctx context.Context, id string, edit model.Edit[model.CommentFields]) (model.Comment, error) {
	return Updating(ctx, s, comments, id, edit, (*Tx).saveComment)
}

func (t *Tx) saveComment(c model.Comment, edit model.Edit[model.CommentFields]) (model.Comment, error) {
	wasNow := c.Now
	if err := edit(&c.CommentFields); err != nil {
		return c, err
	}
	// That is no error, since a run may take a comment, or end, just as the person asks.
	if c.Delivery != model.CommentSent {
		c.Now = wasNow
	}
	if err := c.Check(); err != nil {
		return c, err
	}
	label, err := t.commentLabel(c)
	if err != nil {
		return c, err
	}
	values := sqlite.ColumnsOf(c.CommentFields).With("company_id", c.CompanyID).With("task_id", c.TaskID).With("author", c.Author).With("author_name", c.AuthorName)
	return comments.Save(t, c.ID, values.With("delivery", c.Delivery), label, c.About())
}

func (t *Tx) commentLabel(c model.Comment) (string, error) {
	return sqlite.Scalar[string](t, "SELECT 'A comment on ' || key FROM tasks WHERE id = ?", c.TaskID)
}

// RemoveComment deletes a comment.
func (s *Store) RemoveComment(ctx context.Context, id string) error {
	return Removing(ctx, s, comments, id, func(t *Tx, c model.Comment) error {
		label, err := t.commentLabel(c)
		if err != nil {
			return err
		}
		return comments.Remove(t, id, label, c.About())
	})
}
