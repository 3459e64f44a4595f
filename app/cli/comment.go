package cli

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
)

// withImages gives a command that adds a comment the flag --image. The images are attached first, so that they go with it.
func (s *session) withImages(cmd *cobra.Command, post func(string, record) (record, error)) func(string, record) (record, error) {
	files := cmd.Flags().StringArray("image", nil, "attach an image `file` for the model to see; repeat it for more")
	return func(path string, body record) (record, error) {
		images := make([][]byte, len(*files))
		for i, file := range *files {
			var err error
			images[i], err = readImage(file)
			if err != nil {
				return nil, err
			}
		}
		attachments := strings.TrimSuffix(path, "comments") + "attachments?name="
		for i, file := range *files {
			if _, err := client.Upload[record](s.ctx, s.api, attachments+url.QueryEscape(filepath.Base(file)), images[i]); err != nil {
				return nil, err
			}
		}
		return post(path, body)
	}
}

func readImage(file string) ([]byte, error) {
	content, err := readFile(file, model.MaxAttachmentBytes)
	if err != nil {
		return nil, err
	}
	if !sessions.IsImage(content) {
		return nil, model.Errorf(model.Invalid, `%s is not a PNG, JPEG, GIF or WebP image. Attach it with "agentco attachment add".`, file)
	}
	return content, model.CheckAttachmentSize(file, int64(len(content)))
}

func whereCommentGoes(comment record) string {
	switch {
	case comment.text("delivery") != string(model.CommentSent):
		return "It goes to the task's next run."
	case comment["now"] == true:
		return "It goes to the live run, whose turn it interrupts."
	}
	return "It goes to the live run."
}
