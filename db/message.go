package db

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var Messages = NewTable[model.Message]("messages", "message", "SELECT r.* FROM messages r")

// Messages lists a channel's messages, newest first.
func (s *Store) Messages(ctx context.Context, channelID string, page model.Page) (model.List[model.Message], error) {
	if _, err := s.Channel(ctx, channelID); err != nil {
		return model.List[model.Message]{}, err
	}
	return Messages.Page(ctx, s, sqlite.Filter{NewestFirst: true}.And("r.channel_id = ?", channelID), page)
}

// Post stores a message by the context's actor.
func (s *Store) Post(ctx context.Context, channelID, body string) (model.Message, error) {
	return s.send(ctx, body, func(t *Tx) (model.Channel, error) { return t.openChannel(channelID) })
}

// SendDirect is Post in the actor's conversation with another: User, or an agent by its id.
func (s *Store) SendDirect(ctx context.Context, companyID, to, body string) (model.Message, error) {
	return s.send(ctx, body, func(t *Tx) (model.Channel, error) {
		other := model.User
		if to != string(model.User) {
			other = model.AgentActor(to)
			if err := t.checkAvailable("to", to, companyID); err != nil {
				return model.Channel{}, err
			}
		}
		if other == t.Actor {
			return model.Channel{}, model.Errorf(model.Invalid, "to names the sender. Name someone else.")
		}
		return t.directChannel(companyID, t.Actor, other)
	})
}

func (s *Store) send(ctx context.Context, body string, find func(*Tx) (model.Channel, error)) (model.Message, error) {
	if err := model.CheckGiven("body", body); err != nil {
		return model.Message{}, err
	}
	return WritingOnce(ctx, s, func(t *Tx) (model.Message, error) {
		by, err := t.actingRun()
		if err != nil {
			return model.Message{}, err
		}
		channel, err := find(t)
		if err != nil {
			return model.Message{}, err
		}
		return t.post(channel, t.Actor, by, body)
	})
}

// post stores a message, and wakes those whom it addresses. by is the run that wrote it, if one did.
func (t *Tx) post(c model.Channel, author model.Actor, by *model.Run, body string) (model.Message, error) {
	name, err := t.nameOf(author)
	if err != nil {
		return model.Message{}, err
	}
	text := name + " wrote in " + c.Label()
	if author == model.User {
		text = "You wrote in " + c.Label()
	}
	m, err := Messages.SaveSaying(t, "", sqlite.Columns{"company_id": c.CompanyID, "channel_id": c.ID, "author": author, "author_name": name, "body": body}, text, model.OfCompany(c.CompanyID))
	if err != nil {
		return m, err
	}
	if author == model.System {
		return m, nil
	}
	if author == model.User {
		if err := t.markRead(c.ID); err != nil {
			return m, err
		}
	}
	// A direct message wakes its reader, and the answer to one only if it says
	// so. Otherwise two agents could not end a conversation.
	var readers []string
	if slices.Contains(c.Members, author) && model.OrZero(model.OrZero(by).ChannelID) != c.ID {
		readers = []string{c.Members[0].AgentID(), c.Members[1].AgentID()}
	}
	return m, t.wakeAddressed(conversationIn(c), by, body, readers...)
}
