package api

import (
	"context"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

type upload struct {
	Ref
	Name string `query:"name" required:"true" maxLength:"4096" doc:"The file's name. It is made safe, and gets a number if the task has one like it."`
}

func (a *api) attachmentRoutes() {
	s := a.Library
	listRoute(a, "/tasks/{id}/attachments", "List a task's attachments, oldest first", s.Attachments)
	handleUpload(a, route{"POST /tasks/{id}/attachments", "create-attachment", "Attach a file of at most 25 MB, whose bytes are the body", writersAndRuns, http.StatusCreated}, a.attach)
	handle(a, route{"GET /attachments/{id}", "get-attachment", "Get one attachment, without its content", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (model.Attachment, error) { return s.Attachment(ctx, target(ctx)) })
	handleDownload(a, route{"GET /attachments/{id}/content", "download-attachment", "Download one attachment", readersAndRuns, 0}, []string{anyBytes},
		func(ctx context.Context, _ *Ref) (*download, error) {
			attached, content, err := s.AttachmentContent(ctx, target(ctx))
			return &download{anyBytes, mime.FormatMediaType("attachment", map[string]string{"filename": attached.Name}), "sandbox", len(content), content}, err
		})
	handleEmpty(a, route{"DELETE /attachments/{id}", "remove-attachment", "Remove one attachment", writers, 0},
		func(ctx context.Context, _ *Ref) error { return s.RemoveAttachment(ctx, target(ctx)) })
}

func (a *api) attach(ctx context.Context, in *upload, file sentFile) (none model.Attachment, err error) {
	name := in.Name
	content, err := file.read(model.MaxAttachmentBytes, func(size int64) error { return model.CheckAttachmentSize(name, size) })
	if err != nil {
		return none, err
	}
	who := callerOf(ctx)
	if who.Run != nil {
		redactor, err := a.RedactorOfRun(ctx, *who.Run)
		if err != nil {
			return none, err
		}
		name, content = redactor.Replace(name), []byte(redactor.Replace(string(content)))
	}
	if who.once != nil {
		who.once.Request += fmt.Sprintf(" %x %x", sha256.Sum256([]byte(name)), sha256.Sum256(content))
	}
	return a.Library.Attach(ctx, who.target, name, content)
}
