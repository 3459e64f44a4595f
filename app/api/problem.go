package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agentco/agentco/db"
)

// Problem is an error as RFC 9457 has it.
type Problem struct { //nolint:errname // The RFC's name, and the schema's.
	Title     string  `json:"title"`
	Status    int     `json:"status"`
	Code      db.Code `json:"code" doc:"invalid, not_found, busy, conflict, stale, resume_not_safe, unauthorized, forbidden, wrong_method, too_large, too_many, unavailable or internal."`
	Detail    string  `json:"detail" doc:"The cause and the way out, for people."`
	Reference string  `json:"reference,omitempty" doc:"For unavailable and internal: what to look for in the log."`
}

const problemType = "application/problem+json"

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (*Problem) ContentType(string) string { return problemType }

// The codes that only this face has.
const (
	tooMany     db.Code = "too_many"
	wrongMethod db.Code = "wrong_method"
)

var statuses = map[db.Code]int{
	db.Invalid: http.StatusUnprocessableEntity, db.NotFound: http.StatusNotFound, db.TooLarge: http.StatusRequestEntityTooLarge,
	db.Busy: http.StatusConflict, db.Conflict: http.StatusConflict, db.Stale: http.StatusConflict, db.ResumeNotSafe: http.StatusConflict,
	db.Unauthorized: http.StatusUnauthorized, db.Forbidden: http.StatusForbidden, db.Unavailable: http.StatusServiceUnavailable,
	tooMany: http.StatusTooManyRequests, wrongMethod: http.StatusMethodNotAllowed,
}

func problemOf(code db.Code, detail string) *Problem {
	status := cmp.Or(statuses[code], http.StatusInternalServerError)
	return &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: detail}
}

// problem turns an error into its answer, and logs one that was not foreseen.
func (a *api) problem(ctx context.Context, err error) *Problem {
	code := db.CodeOf(err)
	if code == db.Internal && ctx.Err() != nil {
		return problemOf(db.Unavailable, "The request was cut short: Agentco is closing, or the client went away.")
	}
	p := problemFor(err)
	if (code == db.Internal || code == db.Unavailable) && p.Reference == "" {
		p.Reference = db.NewReference()
		p.Detail += " Reference: " + p.Reference + "."
		a.Log.Error("a request failed", "reference", p.Reference, "error", err)
	}
	return p
}

func problemFor(err error) *Problem {
	p := problemOf(db.CodeOf(err), err.Error())
	if refusal, ok := errors.AsType[*db.Error](err); ok {
		p.Reference = refusal.Reference
	}
	return p
}

// newProblem makes the answer to a request that huma refuses. It repeats no
// value, which could be a secret.
func newProblem(status int, message string, errs ...error) huma.StatusError {
	const most = 5
	var causes []string
	for _, err := range errs[:min(len(errs), most)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			where := strings.TrimPrefix(strings.TrimPrefix(detail.Location, "body."), "query.")
			causes = append(causes, where+": "+detail.Message)
		} else if err != nil {
			causes = append(causes, err.Error())
		}
	}
	p := &Problem{Title: http.StatusText(status), Status: status, Code: db.Invalid, Detail: cmp.Or(strings.Join(causes, "; "), message) + "."}
	switch {
	case status == http.StatusRequestEntityTooLarge:
		// Only huma's message tells which limit the route has.
		limit := int64(MaxBody)
		_, _ = fmt.Sscanf(message, "request body is too large limit=%d", &limit)
		p.Code, p.Detail = db.TooLarge, overLimit(limit).Error()
	case status == http.StatusUnsupportedMediaType:
		p.Detail = "The body must be JSON, sent with Content-Type: application/json."
	case status >= http.StatusInternalServerError:
		p.Code = db.Internal
	}
	return p
}

func writeProblem(w http.ResponseWriter, p *Problem) {
	w.Header().Set("Content-Type", problemType)
	if p.Code == db.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}
