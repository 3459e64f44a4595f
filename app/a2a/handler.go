package a2a

import (
	"cmp"
	"context"
	"iter"

	wire "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agentco/agentco/db/model"
)

// handler is the SDK's RequestHandler for one call.
type handler struct{ Call }

const defaultPageSize, maxPageSize = 50, 100

// refusal gives an error the code that A2A has for it.
func (h handler) refusal(ctx context.Context, err error) error {
	kind := map[model.Code]error{
		model.Invalid: wire.ErrInvalidParams, model.NotFound: wire.ErrTaskNotFound, model.Conflict: wire.ErrUnsupportedOperation,
		model.Unauthorized: wire.ErrUnauthenticated, model.Forbidden: wire.ErrUnauthorized,
	}[model.CodeOf(err)]
	return h.refusalAs(ctx, cmp.Or(kind, wire.ErrInternalError), err)
}

func (h handler) refusalAs(ctx context.Context, kind, err error) error {
	return wire.NewError(kind, h.Explain(ctx, err).Error())
}

// refusalOfTask is refusalAs for a method that has one code for every failure on a task that exists.
func (h handler) refusalOfTask(ctx context.Context, kind, err error) error {
	if model.CodeOf(err) == model.NotFound {
		kind = wire.ErrTaskNotFound
	}
	return h.refusalAs(ctx, kind, err)
}

func checkHistoryLength(length *int) error {
	if length != nil && *length < 0 {
		return model.Errorf(model.Invalid, "historyLength is %d, and cannot be negative.", *length)
	}
	return nil
}

func (h handler) turn(ctx context.Context, id wire.TaskID) (model.A2ATask, error) {
	if id == "" {
		return model.A2ATask{}, model.Errorf(model.Invalid, "id is required.")
	}
	return h.Engine.A2ATasks.Task(ctx, h.AgentID, string(id))
}

func (h handler) GetTask(ctx context.Context, in *wire.GetTaskRequest) (*wire.Task, error) {
	if err := checkHistoryLength(in.HistoryLength); err != nil {
		return nil, h.refusal(ctx, err)
	}
	turn, err := h.turn(ctx, in.ID)
	if err != nil {
		return nil, h.refusal(ctx, err)
	}
	return taskOf(turn, in.HistoryLength), nil
}

func (h handler) ListTasks(ctx context.Context, in *wire.ListTasksRequest) (*wire.ListTasksResponse, error) {
	size, by := cmp.Or(in.PageSize, defaultPageSize), model.A2ATaskFilter{ContextID: in.ContextID, State: turnStateOf(in.Status)}
	if size < 1 || size > maxPageSize {
		return nil, h.refusal(ctx, model.Errorf(model.Invalid, "pageSize is %d, and must be from 1 to %d.", size, maxPageSize))
	}
	if err := checkHistoryLength(in.HistoryLength); err != nil {
		return nil, h.refusal(ctx, err)
	}
	if in.StatusTimestampAfter != nil {
		by.ChangedSince = model.At(*in.StatusTimestampAfter)
	}
	turns, total, err := h.Engine.A2ATasks.Tasks(ctx, h.AgentID, by, model.Page{Limit: size, After: in.PageToken})
	if err != nil {
		return nil, h.refusal(ctx, err)
	}
	out := &wire.ListTasksResponse{Tasks: []*wire.Task{}, TotalSize: total, PageSize: size, NextPageToken: *cmp.Or(turns.Next, new(""))}
	for _, turn := range turns.Items {
		task := taskOf(turn, in.HistoryLength)
		out.Tasks = append(out.Tasks, task)
		if !in.IncludeArtifacts {
			task.Artifacts = nil
		}
	}
	return out, nil
}

func (h handler) CancelTask(ctx context.Context, in *wire.CancelTaskRequest) (*wire.Task, error) {
	turn, err := h.Engine.CancelA2ATask(ctx, h.AgentID, string(in.ID))
	if err != nil {
		return nil, h.refusalOfTask(ctx, wire.ErrTaskNotCancelable, err)
	}
	return taskOf(turn, nil), nil
}

// send stores a message. Its error is a refusal.
func (h handler) send(ctx context.Context, in *wire.SendMessageRequest) (turn model.A2ATask, config wire.SendMessageConfig, err error) {
	config = *cmp.Or(in.Config, &config)
	if config.PushConfig != nil {
		return turn, config, noPush()
	}
	sending, err := messageOf(in.Message)
	if err != nil {
		return turn, config, h.refusal(ctx, err)
	}
	if err := checkHistoryLength(config.HistoryLength); err != nil {
		return turn, config, h.refusal(ctx, err)
	}
	sending.MayAnswer = h.Bearer.Has(model.ScopeApprove)
	turn, err = h.Engine.A2ATasks.Send(ctx, h.AgentID, sending)
	if err != nil {
		return turn, config, h.refusal(ctx, err)
	}
	return turn, config, nil
}

func (h handler) SendMessage(ctx context.Context, in *wire.SendMessageRequest) (wire.SendMessageResult, error) {
	changed := h.Engine.Store.StateChanged()
	turn, config, err := h.send(ctx, in)
	if err != nil {
		return nil, err
	}
	for !config.ReturnImmediately && !rests(turn) {
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, wire.NewError(wire.ErrInternalError, "Agentco is closing, and "+turn.Key+" goes on. Repeat this request to wait for it again.")
		}
		changed = h.Engine.Store.StateChanged()
		turn, err = h.again(ctx, turn)
		if err != nil {
			return nil, h.refusal(ctx, err)
		}
	}
	return taskOf(turn, config.HistoryLength), nil
}

func (h handler) SendStreamingMessage(ctx context.Context, in *wire.SendMessageRequest) iter.Seq2[wire.Event, error] {
	return func(yield func(wire.Event, error) bool) {
		s, err := h.newStream(ctx, yield)
		if err != nil {
			yield(nil, h.refusal(ctx, err))
			return
		}
		turn, config, err := h.send(ctx, in)
		if err != nil {
			yield(nil, err)
			return
		}
		if yield(taskOf(turn, config.HistoryLength), nil) && !rests(turn) {
			s.follow(ctx, turn)
		}
	}
}

func (h handler) SubscribeToTask(ctx context.Context, in *wire.SubscribeToTaskRequest) iter.Seq2[wire.Event, error] {
	return func(yield func(wire.Event, error) bool) {
		fail := func(err error) { yield(nil, h.refusalOfTask(ctx, wire.ErrUnsupportedOperation, err)) }
		s, err := h.newStream(ctx, yield)
		if err != nil {
			fail(err)
			return
		}
		turn, err := h.turn(ctx, in.ID)
		if err != nil {
			fail(err)
			return
		}
		if turn.State.Ended() {
			fail(model.Errorf(model.Conflict, "%s has ended, so there is nothing to subscribe to. GetTask has its outcome.", turn.Key))
			return
		}
		if yield(taskOf(turn, nil), nil) {
			s.follow(ctx, turn)
		}
	}
}
