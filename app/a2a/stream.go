package a2a

import (
	"context"
	"reflect"
	"strconv"

	wire "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agentco/agentco/db/model"
)

// rests reports whether a turn has ended, or waits for its caller.
func rests(turn model.A2ATask) bool { return turn.State.Ended() || turn.State == model.A2AAsking }

// again reads a turn anew, if the caller still may.
func (h handler) again(ctx context.Context, turn model.A2ATask) (model.A2ATask, error) {
	if err := h.Admit(ctx); err != nil {
		return turn, err
	}
	return h.Engine.A2ATasks.Task(ctx, h.AgentID, turn.ID)
}

// stream sends a client what the store has of a task. Nothing is queued for it, so a slow one holds nobody up.
type stream struct {
	handler
	yield func(wire.Event, error) bool
	// changed is closed once the turn that was last read may be out of date.
	changed <-chan struct{}
	// cursor is the last event that has been looked at, and told the last status that was sent.
	cursor int64
	told   wire.TaskStatus
}

// newStream returns a stream that starts at the present. It comes before the first read of the task, so that nothing falls between them.
func (h handler) newStream(ctx context.Context, yield func(wire.Event, error) bool) (s *stream, err error) {
	s = &stream{handler: h, yield: yield, changed: h.Engine.Store.StateChanged()}
	s.cursor, err = h.Engine.Store.LastEventID(ctx)
	return s, err
}

// follow sends what happens to a turn that the client has been shown, until it comes to rest anew.
func (s *stream) follow(ctx context.Context, turn model.A2ATask) {
	s.told = statusOf(turn)
	for ctx.Err() == nil {
		var err error
		written := s.Engine.Store.Changed()
		select {
		case <-s.changed:
			s.changed = s.Engine.Store.StateChanged()
			turn, err = s.again(ctx, turn)
		default:
		}
		if err != nil {
			s.yield(nil, s.refusal(ctx, err))
			return
		}
		if !s.tell(ctx, turn) {
			return
		}
		select {
		case <-written:
		case <-s.changed:
		case <-ctx.Done():
		}
	}
}

// tell sends what is new, and reports whether the stream goes on.
func (s *stream) tell(ctx context.Context, turn model.A2ATask) bool {
	status := statusOf(turn)
	isNew := status.State != s.told.State || !reflect.DeepEqual(status.Message, s.told.Message)
	s.told = status
	if !isNew || !rests(turn) {
		return (!isNew || s.update(turn, status)) && s.tellWords(ctx, turn)
	}
	if !s.tellWords(ctx, turn) {
		return false
	}
	for _, artifact := range artifactsOf(turn) {
		if !s.yield(&wire.TaskArtifactUpdateEvent{TaskID: wire.TaskID(turn.ID), ContextID: *turn.ContextID, Artifact: artifact, LastChunk: true}, nil) {
			return false
		}
	}
	s.update(turn, status)
	return false
}

// tellWords sends what the agent has said meanwhile, each text as the message of a working status.
func (s *stream) tellWords(ctx context.Context, turn model.A2ATask) bool {
	for {
		said, err := s.Engine.A2ATasks.TextAfter(ctx, turn.ID, s.cursor)
		if err != nil {
			s.yield(nil, s.refusal(ctx, err))
			return false
		}
		for _, event := range said.Items {
			message := agentMessage(turn, "event-"+strconv.FormatInt(event.ID, 10), wire.NewTextPart(event.Text))
			if !s.update(turn, wire.TaskStatus{State: wire.TaskStateWorking, Message: message, Timestamp: new(event.At.Time())}) {
				return false
			}
		}
		s.cursor = said.Cursor
		if said.Next == nil {
			return true
		}
	}
}

func (s *stream) update(turn model.A2ATask, status wire.TaskStatus) bool {
	return s.yield(&wire.TaskStatusUpdateEvent{TaskID: wire.TaskID(turn.ID), ContextID: *turn.ContextID, Status: status}, nil)
}
