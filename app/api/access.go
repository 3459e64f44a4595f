package api

import (
	"cmp"
	"context"
	"crypto/subtle"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// access says who may use a route.
type access struct {
	scope model.Scope
	// runs lets in the token of a live run, for the records of its own company.
	runs bool
	// phones lets in the token of a paired phone. phone.go decides it for each route.
	phones bool
}

const (
	scopeNone = "none"
	// scopeLink is not a token's: the bearer must be the code of an unused browser link or pairing.
	scopeLink = "link"
)

var (
	anyone         = access{scope: scopeNone}
	linkHolders    = access{scope: scopeLink}
	readers        = access{scope: model.ScopeRead}
	readersAndRuns = access{scope: model.ScopeRead, runs: true}
	writers        = access{scope: model.ScopeWrite}
	writersAndRuns = access{scope: model.ScopeWrite, runs: true}
	approvers      = access{scope: model.ScopeApprove}
	admins         = access{scope: model.ScopeAdmin}
)

func (need access) describe() string {
	if need == linkHolders {
		return "Takes the code of an unused browser link or pairing as its bearer token."
	}
	text := "Takes the " + string(need.scope) + " scope"
	if need.phones {
		text += ", or a phone's token"
	}
	if need.runs {
		text += ", or a run's token within its own company"
	}
	return text + "."
}

// caller is what the guard found out about a request.
type caller struct {
	model.Bearer
	secret string
	// promised is the token that the code of a link or a pairing is traded for.
	promised TokenFields
	// target is the id of the record that the path names.
	target string
	once   *db.Idempotency
	// header is that of the response.
	header http.Header
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	found, _ := ctx.Value(callerKey{}).(caller)
	return found
}

// target returns the id of the record that the path names, also where it gave a key.
func target(ctx context.Context) string { return callerOf(ctx).target }

// company returns the one company that the caller is confined to, or "".
func (c caller) company() string {
	if c.Run == nil {
		return ""
	}
	return c.Run.CompanyID
}

func secretOf(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

func (o Options) isToken(secret string) bool {
	return subtle.ConstantTimeCompare([]byte(secret), []byte(o.Token)) == 1
}

func (a *api) bearer(ctx context.Context, secret string) (model.Bearer, error) {
	switch {
	case secret == "":
		return model.Bearer{}, model.Errorf(model.Unauthorized, `A token is required: send "Authorization: Bearer <token>". server.json in the data folder has one.`)
	case a.options.isToken(secret):
		return model.Bearer{Scopes: []model.Scope{model.ScopeAdmin}}, nil
	default:
		return a.Access.Bearer(ctx, secret)
	}
}

// authenticated lets any valid token through.
func (a *api) authenticated(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := a.bearer(r.Context(), secretOf(r)); err != nil {
			writeProblem(w, a.problem(r.Context(), err))
			return
		}
		next(w, r)
	}
}

// guard checks a request's token against what its route needs, and finds the
// record that its path names, before the body is read.
func (a *api) guard(need access, collection string) func(huma.Context, func(huma.Context)) {
	return func(hctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(hctx)
		ctx, began := hctx.Context(), time.Now()
		// The route's pattern, since a path or a query can have anyone's text in it.
		answered := func(status int) {
			a.Log.Debug("request", "route", r.Pattern, "status", cmp.Or(status, http.StatusOK), "ms", time.Since(began).Milliseconds())
		}
		who, err := a.checkRequest(hctx, need, collection)
		if err != nil {
			p := a.problem(ctx, err)
			writeProblem(w, p)
			answered(p.Status)
			return
		}
		who.header = w.Header()
		ctx = db.WithIdempotency(db.WithActor(context.WithValue(ctx, callerKey{}, who), model.User), who.once)
		if who.Run != nil {
			ctx = db.WithRun(ctx, *who.Run)
		}
		hctx = huma.WithContext(hctx, ctx)
		next(hctx)
		answered(hctx.Status())
	}
}

// checkRequest makes the guard's checks in order: the token, the record in the path, and then the body.
func (a *api) checkRequest(hctx huma.Context, need access, collection string) (caller, error) {
	r, _ := humago.Unwrap(hctx)
	ctx, limit := hctx.Context(), hctx.Operation().MaxBodyBytes
	who, err := a.admit(ctx, secretOf(r), need)
	if err != nil {
		return caller{}, err
	}
	if collection != "" {
		who.target, err = a.locate(ctx, who, collection, hctx.Param("id"))
		if err != nil {
			return caller{}, err
		}
	}
	if err := checkLength(r, limit); err != nil {
		return caller{}, err
	}
	who.once, err = a.readBody(r, who, limit)
	return who, err
}

// admit returns the caller that a secret belongs to, if it has the access that is needed.
func (a *api) admit(ctx context.Context, secret string, need access) (caller, error) {
	if need == linkHolders {
		promised, err := a.links.redeem(secret)
		return caller{promised: promised}, err
	}
	bearer, err := a.bearer(ctx, secret)
	if err != nil {
		return caller{}, err
	}
	switch {
	case bearer.Run != nil && !need.runs:
		return caller{}, model.Errorf(model.Forbidden, "A run's token cannot do this. It can read its company, add and delegate tasks, comment, send messages, write documents, save notes through its run, ask the person, and give its own result.")
	case bearer.IsPhone() && !need.phones:
		return caller{}, notOnAPhone("do this")
	case bearer.Run == nil && !bearer.IsPhone() && !bearer.Has(need.scope):
		return caller{}, model.Errorf(model.Forbidden, "This takes a token with the %s scope.", need.scope)
	}
	return caller{Bearer: bearer, secret: secret}, nil
}

func (a *api) locate(ctx context.Context, who caller, collection, id string) (string, error) {
	location, err := a.Store.Locate(ctx, collection, id)
	if err != nil {
		return "", err
	}
	if who.Run != nil && location.CompanyID != who.company() {
		return "", model.Errorf(model.Forbidden, "%s belongs to another company, and a run's token is good only for its own.", id)
	}
	return location.ID, nil
}
