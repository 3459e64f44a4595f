package api

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agentco/agentco/db/model"
)

const anyBytes = "application/octet-stream"

// download is never shown as a page, whatever is in it.
type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Policy      string `header:"Content-Security-Policy"`
	Length      int    `header:"Content-Length"`
	Body        []byte
}

// fileContent describes a body that is a file of any of some types.
func fileContent(types ...string) map[string]*huma.MediaType {
	content := map[string]*huma.MediaType{}
	for _, name := range types {
		content[name] = &huma.MediaType{Schema: &huma.Schema{Type: "string", Format: "binary"}}
	}
	return content
}

// handleDownload registers a GET that answers with a file of one of some types.
func handleDownload[I any](a *api, r route, types []string, handler func(context.Context, *I) (*download, error)) {
	op := a.operation(r)
	registerOperation(a, op, handler)
	// Described only now, or huma would write the body itself.
	a.amendDocument(func(document *huma.OpenAPI) {
		document.Paths[op.Path].Get.Responses["200"].Content = fileContent(types...)
	})
}

// sentFile is a request's body that has yet to be read.
type sentFile struct {
	body io.Reader
	// size is -1 if the client did not say.
	size int64
}

// read returns a file of at most limit bytes. checkSize words the refusal of a larger one.
func (f sentFile) read(limit int64, checkSize func(int64) error) ([]byte, error) {
	if err := checkSize(f.size); err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(f.body, limit+1))
	if err != nil {
		return nil, model.Errorf(model.Invalid, "The file did not arrive whole (%v), and nothing was stored. Send it again.", err)
	}
	return content, checkSize(int64(len(content)))
}

// handleUpload registers a POST whose body is a file.
func handleUpload[I, O any](a *api, r route, handler func(context.Context, *I, sentFile) (O, error)) {
	op := a.operation(r)
	op.Middlewares = append(huma.Middlewares{setBodyAside}, op.Middlewares...)
	registerOperation(a, op, inJSON(func(ctx context.Context, in *I) (O, error) {
		file, _ := ctx.Value(sentFileKey{}).(sentFile)
		return handler(ctx, in, file)
	}))
	// Described only now, or huma would read the body itself.
	a.amendDocument(func(document *huma.OpenAPI) {
		document.Paths[op.Path].Post.RequestBody = &huma.RequestBody{Required: true, Content: fileContent(anyBytes)}
	})
}

type sentFileKey struct{}

// setBodyAside hides a request's body from the guard, which takes a body for JSON of at most MaxBody.
func setBodyAside(hctx huma.Context, next func(huma.Context)) {
	r, _ := humago.Unwrap(hctx)
	body := r.Body
	r.Body = http.NoBody
	next(huma.WithValue(hctx, sentFileKey{}, sentFile{body, r.ContentLength}))
	r.Body = body
}
