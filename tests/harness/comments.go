package harness

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

// Comment adds the person's comment to a task.
func (c Client) Comment(taskID, body string, fields ...Fields) model.Comment {
	c.T.Helper()
	return Post[model.Comment](c, "/tasks/"+taskID+"/comments", merge(Fields{"body": body}, fields...))
}

// Comments returns a task's comments, oldest first.
func (c Client) Comments(taskID string) []model.Comment {
	c.T.Helper()
	return List[model.Comment](c, "/tasks/"+taskID+"/comments")
}

// Attach adds a file to a task.
func (c Client) Attach(taskID, name string, content []byte) {
	c.T.Helper()
	request := c.Request(http.MethodPost, "/tasks/"+taskID+"/attachments?name="+name, string(content))
	request.Header.Set("Content-Type", "application/octet-stream")
	response := c.Send(request)
	require.Equal(c.T, http.StatusCreated, response.Status, "%s", response.Body)
}

// PNG returns a black image.
func PNG(t testing.TB, width, height int) []byte {
	t.Helper()
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))))
	return encoded.Bytes()
}
