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

	"github.com/agentco/agentco/db/model"
)

// Problem is an error as RFC 9457 has it.
type Problem struct { //nolint:errname // The RFC's name, and the schema's.
	Title     string     `json:"title"`
	Status    int        `json:"status"`
	Code      model.Code `json:"code" doc:"invalid, not_found, busy, conflict, stale, resume_not_safe, unauthorized, forbidden, wrong_method, too_large, too_many, unavailable or internal."`
	Detail    string     `json:"detail" doc:"The cause and the way out, for people."`
	Reference string     `json:"reference,omitempty" doc:"For unavailable and internal: what to look for in the log."`
	model.FieldFault
}

const problemType = "application/problem+json"

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (*Problem) ContentType(string) string { return problemType }

// The codes that only this face has.
const (
	tooMany     model.Code = "too_many"
	wrongMethod model.Code = "wrong_method"
)

var statuses = map[model.Code]int{
	model.Invalid: http.StatusUnprocessableEntity, model.NotFound: http.StatusNotFound, model.TooLarge: http.StatusRequestEntityTooLarge,
	model.Busy: http.StatusConflict, model.Conflict: http.StatusConflict, model.Stale: http.StatusConflict, model.ResumeNotSafe: http.StatusConflict,
	model.Unauthorized: http.StatusUnauthorized, model.Forbidden: http.StatusForbidden, model.Unavailable: http.StatusServiceUnavailable,
	tooMany: http.StatusTooManyRequests, wrongMethod: http.StatusMethodNotAllowed,
}

func problemOf(code model.Code, detail string) *Problem {
	status := cmp.Or(statuses[code], http.StatusInternalServerError)
	return &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: detail}
}

// problem turns an error into its answer, and logs one that was not foreseen.
func (a *api) problem(ctx context.Context, err error) *Problem {
	code := model.CodeOf(err)
	if code == model.Internal && ctx.Err() != nil {
		return problemOf(model.Unavailable, "The request was cut short: Agentco is closing, or the client went away.")
	}
	p := problemFor(err)
	if (code == model.Internal || code == model.Unavailable) && p.Reference == "" {
		p.Reference = model.NewReference()
		p.Detail += " Reference: " + p.Reference + "."
		a.Log.Error("a request failed", "reference", p.Reference, "error", err)
	}
	return p
}

func problemFor(err error) *Problem {
	p := problemOf(model.CodeOf(err), err.Error())
	if refusal, ok := errors.AsType[*model.Error](err); ok {
		p.Reference = refusal.Reference
		// An error that wraps it says more, such as which file of a package has the field.
		if refusal.Message == p.Detail {
			p.FieldFault = refusal.Fault
		}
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
	p := &Problem{Title: http.StatusText(status), Status: status, Code: model.Invalid, Detail: cmp.Or(strings.Join(causes, "; "), message) + "."}
	if first, ok := errors.AsType[*huma.ErrorDetail](errors.Join(errs...)); ok {
		p.FieldFault = faultOf(first)
	}
	switch {
	case status == http.StatusRequestEntityTooLarge:
		// Only huma's message tells which limit the route has.
		limit := int64(MaxBody)
		_, _ = fmt.Sscanf(message, "request body is too large limit=%d", &limit)
		p.Code, p.Detail = model.TooLarge, overLimit(limit).Error()
	case status == http.StatusUnsupportedMediaType:
		p.Detail = "The body must be JSON, sent with Content-Type: application/json."
	case status >= http.StatusInternalServerError:
		p.Code = model.Internal
	}
	return p
}

func writeProblem(w http.ResponseWriter, p *Problem) {
	w.Header().Set("Content-Type", problemType)
	if p.Code == model.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}
