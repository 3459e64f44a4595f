package mcp

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *server) addTalkTools() {
	add(s, tool{"list_channels", writers, reads, "List the channels and direct conversations."}, (*callContext).listChannels)
	add(s, tool{"read_messages", writers, reads, "Read a channel or a direct conversation, newest first."}, (*callContext).readMessages)
	add(s, tool{"send_message", writers, adds, "Send a message. A direct one wakes its agent, as does @Name in a channel, which costs money."}, (*callContext).sendMessage)
}

// address is where messages are: a channel, a conversation with another, or both once that has begun.
type address struct {
	channelID string
	// other is "user", or the id of an agent.
	other string
}

// addressOf is what a model calls a channel.
func (cc *callContext) addressOf(c model.Channel) string {
	switch mine := slices.Index(c.Members, cc.me()); {
	case !c.Direct():
		return c.Label()
	case mine < 0:
		return c.Name
	case c.Members[1-mine] == model.User:
		return person
	default:
		return cc.nameOf(new(c.Members[1-mine].AgentID()))
	}
}

func (cc *callContext) address(ref string) (address, error) {
	channels, err := all[model.Channel](cc, "channels")
	if err != nil {
		return address{}, err
	}
	staff, err := cc.agents()
	if err != nil {
		return address{}, err
	}
	type place struct {
		address
		name string
	}
	var places []place
	with := func(other model.Actor, id, name string) {
		begun := first(channels, func(c model.Channel) bool {
			return slices.Contains(c.Members, other) && slices.Contains(c.Members, cc.me())
		})
		if other != cc.me() {
			places = append(places, place{address{begun.ID, id}, name})
		}
	}
	with(model.User, string(model.User), person)
	for _, c := range channels {
		if !slices.Contains(c.Members, cc.me()) {
			places = append(places, place{address{channelID: c.ID}, cc.addressOf(c)})
		}
	}
	for _, agent := range slices.DeleteFunc(slices.Clone(staff), isTerminated) {
		with(model.AgentActor(agent.ID), agent.ID, agent.Name)
	}
	identify := func(p place) (string, string) { return cmp.Or(p.other, p.channelID), p.name }
	found, err := pick("channel or recipient", strings.TrimPrefix(ref, "@"), places, identify)
	if client.CodeOf(err) == model.NotFound {
		if channel, missing := pick("", "#"+ref, places, identify); missing == nil {
			return channel.address, nil
		}
	}
	return found.address, err
}

func (cc *callContext) listChannels(in paging) (any, error) {
	return companyPage(cc, "channels", url.Values{}, in, func(c model.Channel) object {
		return object{"name": cc.addressOf(c), "description": clip(c.Description, lineSize), "lastMessageAt": c.LastMessageAt}
	})
}

func (cc *callContext) readMessages(in struct {
	In string `json:"in" jsonschema:"#channel, an agent's name, or person."`
	paging
}) (any, error) {
	at, err := cc.address(in.In)
	if err != nil {
		return nil, err
	}
	if at.channelID == "" {
		return object{"items": []object{}}, nil
	}
	return page(cc, "/channels/"+at.channelID+"/messages", url.Values{}, in.paging, func(m model.Message) object {
		return object{"from": m.AuthorName, "at": m.CreatedAt, "body": clip(m.Body, wholeSize)}
	})
}

func (cc *callContext) sendMessage(in struct {
	To   string `json:"to" jsonschema:"#channel, an agent's name, or person."`
	Body string `json:"body"`
}) (any, error) {
	to, err := cc.address(in.To)
	if err != nil {
		return nil, err
	}
	if to.other != "" {
		_, err = create[model.Message](cc, "messages", object{"to": to.other, "body": in.Body})
	} else {
		_, err = client.PostRepeatable[model.Message](cc.ctx, cc.api, "/channels/"+to.channelID+"/messages", object{"body": in.Body})
	}
	return receipt(""), err
}
