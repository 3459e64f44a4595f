package engine

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
	"github.com/agentco/agentco/worker"
)

// notePrompted keeps the comments in a work run's prompt from being offered to its worker too.
func (s *supervisor) notePrompted(ctx context.Context, comments []model.Comment) error {
	if len(comments) == 0 || comments[len(comments)-1].Seq <= s.run.LastComment {
		return nil
	}
	return s.Store.NotePrompted(ctx, s.run.ID, comments[len(comments)-1])
}

// steerer finds what the person has added to the task of a live run. One goroutine uses it.
type steerer struct {
	*Engine
	run    model.Run
	handle *worker.Handle
	// copied has the attachments that it has put in the run's folder, by id.
	copied map[string]connectors.Attachment
}

// steering returns the comments that wait for the run, with the files that were attached since it was last told of any.
func (s *steerer) steering(ctx context.Context) (steering connectors.Steering, err error) {
	if s.run.Step != model.StepWork {
		return steering, nil
	}
	// The comments are read first, so a file that was attached before one of them goes with it.
	comments, err := s.Store.CommentsFor(ctx, s.run)
	if err != nil || len(comments) == 0 {
		return steering, err
	}
	steering.Comments = sessions.LiveComments(comments)
	ids, err := s.Store.NewAttachments(ctx, s.run)
	if err != nil {
		return steering, err
	}
	for _, id := range ids {
		attachment, err := s.copyAttachment(ctx, id)
		// The attachment has just been removed, or the run has no folder for it.
		if model.CodeOf(err) == model.NotFound || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return steering, err
		}
		steering.Attachments = append(steering.Attachments, attachment)
	}
	return steering, nil
}

func (s *steerer) copyAttachment(ctx context.Context, id string) (connectors.Attachment, error) {
	if attachment, done := s.copied[id]; done {
		return attachment, nil
	}
	stored, content, err := s.Library.AttachmentContent(ctx, id)
	if err != nil {
		return connectors.Attachment{}, err
	}
	gallery, err := s.Store.ShownImages(ctx, s.run)
	if err != nil {
		return connectors.Attachment{}, err
	}
	given := giveAttachment(model.InputFile{ID: id, Name: stored.Name, Content: content}, gallery, s.handle.InputsDir())
	files := append([]worker.File{{Path: path.Join(sessions.AttachmentsDir, stored.Name), Content: content}}, given.converted...)
	if err := s.handle.AddInputs(files...); err != nil {
		return connectors.Attachment{}, err
	}
	if err := s.Store.NoteShown(ctx, s.run.ID, false, given.shown); err != nil {
		return connectors.Attachment{}, err
	}
	s.copied[id] = given.Attachment
	return given.Attachment, nil
}
