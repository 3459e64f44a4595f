package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

const (
	maxKey         = 255
	replayedHeader = "Idempotent-Replayed"
)

func overLimit(limit int64) error {
	return model.Errorf(model.TooLarge, "The request body is larger than the limit of %d MB.", limit>>20)
}

// checkLength refuses a body by the length that it declares, before any of it is read. A limit of 0 is none.
func checkLength(r *http.Request, limit int64) error {
	if limit > 0 && r.ContentLength > limit && r.Body != http.NoBody {
		return overLimit(limit)
	}
	return nil
}

// readWhole reads a body of at most MaxBody.
func readWhole(r *http.Request) ([]byte, error) { return readUpTo(r, MaxBody) }

func readUpTo(r *http.Request, limit int64) ([]byte, error) {
	if err := checkLength(r, limit); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	switch {
	case err != nil:
		return nil, model.Errorf(model.Invalid, "The body could not be read: %v.", err)
	case int64(len(body)) > limit:
		return nil, overLimit(limit)
	}
	return body, nil
}

// readBody looks at the bodies that matter before they are parsed. From a run's
// it removes the secrets that the agent was given. For a POST with an
// Idempotency-Key it returns what makes that request the same as its repeats.
func (a *api) readBody(r *http.Request, who caller, limit int64) (*db.Idempotency, error) {
	var key string
	if r.Method == http.MethodPost {
		key = r.Header.Get("Idempotency-Key")
	}
	if key == "" && (who.Run == nil || r.ContentLength == 0) {
		return nil, nil //nolint:nilnil // There is no key.
	}
	if len(key) > maxKey {
		return nil, model.Errorf(model.Invalid, "The Idempotency-Key is longer than %d characters.", maxKey)
	}
	body, err := readUpTo(r, max(limit, MaxBody))
	if err != nil {
		return nil, err
	}
	if who.Run != nil {
		redactor, err := a.RedactorOfRun(r.Context(), *who.Run)
		if err != nil {
			return nil, err
		}
		body, key = redactor.ReplaceInJSON(body), redactor.Replace(key)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if key == "" {
		return nil, nil //nolint:nilnil // There is no key.
	}
	// Decoded and encoded again, so that spacing and the order of fields do not count.
	var meaning any = map[string]any{}
	_ = json.Unmarshal(body, &meaning)
	request := []any{r.Pattern, who.target, meaning}
	// The rest of the path, such as a version or a template, is a part of the request too.
	for segment := range strings.SplitSeq(r.Pattern, "/") {
		if name := strings.Trim(segment, "{}"); name != segment && name != "id" {
			request = append(request, r.PathValue(name))
		}
	}
	return &db.Idempotency{Key: key, Request: fmt.Sprintf("%x", sha256.Sum256(model.PayloadOf(request)))}, nil
}
