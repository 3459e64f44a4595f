package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agentco/agentco/db/model"
)

const (
	keepAlive = 15 * time.Second
	// stallLimit is how long a client may leave one write unread before it is cut off.
	stallLimit = 10 * time.Second
)

// Resuming is where a stream goes on from.
type Resuming struct {
	LastEventID string `header:"Last-Event-ID" doc:"The stream continues after this id. For one that is unknown it sends resync, and continues from the present."`
}

func (a *api) eventRoutes() {
	listRoute(a, "/companies/{id}/activity", "List a company's changes of state, newest first", a.Store.Activity)
	register(a, route{"GET /events", "stream-events", "Stream every change of state, and the transcripts of some runs. Without Last-Event-ID it opens with ready, whose id is the present", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Resuming
			Runs []string `query:"runs" maxItems:"100" doc:"Run ids, separated by commas."`
		}) (*huma.StreamResponse, error) {
			return a.stream(ctx, model.EventFilter{State: true, Runs: in.Runs, CompanyID: callerOf(ctx).company()}, in.LastEventID)
		})
	register(a, route{"GET /runs/{id}/events", "stream-run-events", "Stream a run's events from its start, and close after its last", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Resuming
		}) (*huma.StreamResponse, error) {
			if in.LastEventID == "" {
				in.LastEventID = "0"
			}
			return a.stream(ctx, model.EventFilter{Runs: []string{target(ctx)}}, in.LastEventID)
		})
	a.amendDocument(describeStreams)
}

func describeStreams(document *huma.OpenAPI) {
	event := document.Components.Schemas.Schema(reflect.TypeFor[model.Event](), true, "")
	for _, path := range []string{"/events", "/runs/{id}/events"} {
		document.Paths[Prefix+path].Get.Responses["200"].Content = map[string]*huma.MediaType{"text/event-stream": {Schema: event}}
	}
}

// stream sends a client what the database has after its cursor. Nothing is
// queued for it, so a slow one costs a page of memory and holds nobody up.
type stream struct {
	*api
	filter model.EventFilter
	cursor int64
	// opening is "ready" or "resync" for a stream that starts at the present.
	opening string
	// outage is the one that the client has been told of.
	outage *model.Outage
	// recheck is closed by the first change of state since the token was checked.
	recheck <-chan struct{}
	r       *http.Request
	w       http.ResponseWriter
}

func (a *api) stream(ctx context.Context, filter model.EventFilter, lastEventID string) (*huma.StreamResponse, error) {
	if err := a.streams.admit(ctx, callerOf(ctx).Run); err != nil {
		return nil, err
	}
	present, err := a.Store.LastEventID(ctx)
	s := &stream{api: a, filter: filter, cursor: present, opening: "resync"}
	if lastEventID == "" {
		s.opening = "ready"
	} else if id, bad := strconv.ParseInt(lastEventID, 10, 64); bad == nil && id >= 0 && id <= present {
		// From 0 a client has seen nothing that could now be missing.
		if lost, failure := a.Store.LostSince(ctx, id, filter.Runs); id == 0 || !lost {
			s.cursor, s.opening, err = id, "", errors.Join(err, failure)
		}
	}
	return &huma.StreamResponse{Body: func(hctx huma.Context) {
		s.r, s.w = humago.Unwrap(hctx)
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.serve(ctx)
	}}, err
}

func (s *stream) serve(ctx context.Context) {
	// A write to a stalled client must not outlast the app.
	defer context.AfterFunc(ctx, func() { _ = http.NewResponseController(s.w).SetWriteDeadline(time.Now()) })()
	opening := ": open\n\n"
	if s.opening != "" {
		opening = "event: " + s.opening + "\n" + frame(model.Event{ID: s.cursor, At: model.At(time.Now()), Type: s.opening, Actor: model.System})
	}
	quiet := time.NewTicker(keepAlive)
	defer quiet.Stop()
	for open := s.send(ctx, opening); open; {
		changed := s.Store.Changed()
		if len(s.filter.Runs) == 0 {
			changed = s.Store.StateChanged()
		}
		last := s.isOver(ctx)
		if !s.tellOfStorage(ctx) || !s.catchUp(ctx) || last {
			return
		}
		select {
		case <-changed:
		case <-quiet.C:
			open = s.send(ctx, ": alive\n\n")
		case <-ctx.Done():
			return
		}
	}
}

// tellOfStorage sends the start or the end of an outage. That cannot be stored, and so has no id of its own.
func (s *stream) tellOfStorage(ctx context.Context) bool {
	outage := s.Store.Outage()
	if outage == s.outage || !s.filter.State {
		return true
	}
	event := model.Event{ID: s.cursor, At: model.At(time.Now()), Type: "storage", Actor: model.System}
	s.outage = outage
	if outage != nil {
		event.Text, event.IsError, event.Data = outage.Detail, true, model.PayloadOf(outage)
	}
	return s.send(ctx, "event: storage\n"+frame(event))
}

// isOver reports whether this is the stream of one run, which will have no further event.
func (s *stream) isOver(ctx context.Context) bool {
	if s.filter.State {
		return false
	}
	run, err := s.Store.Run(ctx, s.filter.Runs[0])
	return err != nil || !run.Live()
}

// catchUp sends all that is stored, and reports whether the stream can go on.
func (s *stream) catchUp(ctx context.Context) bool {
	for {
		history, err := s.Store.Events(ctx, s.filter, model.Page{After: strconv.FormatInt(s.cursor, 10)})
		if err != nil || !s.tokenHolds(ctx, len(history.Items) > 0) {
			return false
		}
		var frames []byte
		for _, event := range history.Items {
			if event, shown := shownEvent(ctx, event); shown {
				frames = append(frames, frame(event)...)
			}
		}
		s.cursor = history.Cursor
		if len(frames) > 0 && !s.send(ctx, string(frames)) {
			return false
		}
		if history.Next == nil {
			return true
		}
	}
}

// tokenHolds keeps a stream from outliving its token or its address, which only a change of state can end.
func (s *stream) tokenHolds(ctx context.Context, sending bool) bool {
	if s.recheck != nil && !sending {
		select {
		case <-s.recheck:
		default:
			return true
		}
	}
	s.recheck = s.Store.StateChanged()
	_, err := s.bearer(ctx, callerOf(ctx).secret)
	return err == nil && checkSite(s.r, s.Settings.Get().PublicURL) == nil
}

func frame(event model.Event) string {
	data, _ := json.Marshal(event) //nolint:errchkjson // Its data was JSON when it was stored.
	return fmt.Sprintf("id: %d\ndata: %s\n\n", event.ID, data)
}

func (s *stream) send(ctx context.Context, text string) bool {
	control := http.NewResponseController(s.w)
	if control.SetWriteDeadline(time.Now().Add(stallLimit)) != nil || ctx.Err() != nil {
		return false
	}
	if _, err := fmt.Fprint(s.w, text); err != nil {
		return false
	}
	if err := control.Flush(); err != nil {
		return false
	}
	// The deadline is lifted, since it would also cut the next request on this connection.
	return control.SetWriteDeadline(time.Time{}) == nil
}
