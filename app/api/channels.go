package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

// NewMessage is something to say in a channel.
type NewMessage struct {
	Body string `json:"body" maxLength:"100000" doc:"Markdown. @Name wakes that agent."`
}

// DirectMessage is something to say to one.
type DirectMessage struct {
	NewMessage
	To string `json:"to" doc:"The id of an agent, which it wakes, or user."`
}

func (a *api) channelRoutes() {
	s := a.Store
	kind[model.Channel, model.ChannelFields]{"channel", "channels", s.Channel, s.UpdateChannel, s.RemoveChannel, nil}.companyRoutes(a, s.Channels, s.CreateChannel)
	listRoute(a, "/channels/{id}/messages", "List a channel's messages, newest first", s.Messages)
	handle(a, route{"POST /channels/{id}/messages", "create-message", "Write in a channel", writersAndRuns, http.StatusCreated},
		func(ctx context.Context, in *bodyOf[NewMessage]) (model.Message, error) {
			return s.Post(ctx, target(ctx), in.Body.Body)
		})
	handle(a, route{"POST /companies/{id}/messages", "send-direct-message", "Write to an agent, or to the person", writersAndRuns, http.StatusCreated},
		func(ctx context.Context, in *bodyOf[DirectMessage]) (model.Message, error) {
			return s.SendDirect(ctx, target(ctx), in.Body.To, in.Body.Body)
		})
	handle(a, route{"POST /channels/{id}/read", "mark-channel-read", "Note that the person has seen its messages", writers, 0},
		func(ctx context.Context, _ *Ref) (model.Channel, error) { return s.MarkRead(ctx, target(ctx)) })
}
