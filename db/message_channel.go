package db

import (
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

func conversationIn(c model.Channel) conversation {
	return conversation{companyID: c.CompanyID, channelID: &c.ID, where: "in " + c.Label(), only: c.Members}
}

var channels = NewTable[model.Channel]("channels", "channel", `SELECT r.*, (SELECT created_at FROM messages WHERE channel_id = r.id ORDER BY seq DESC LIMIT 1) AS last_message_at,
		iif(r.members = '[]' OR instr(r.members, '"user"'),
			(SELECT count(*) FROM (SELECT 1 FROM messages WHERE channel_id = r.id AND seq > r.read_up_to LIMIT 100)), 0) AS unread FROM channels r`).WithFill(func(t *Tx, c *model.Channel) error {
	if !c.Direct() {
		return nil
	}
	name, err := t.namesOf(c.Members)
	if name != "" {
		c.Name = name
	}
	return err
})

// namesOf names the members of a direct conversation, or returns "" if one has been removed.
func (t *Tx) namesOf(members []model.Actor) (string, error) {
	names := make([]string, len(members))
	for i, member := range members {
		name, err := t.nameOf(member)
		if err != nil || name == "" {
			return "", err
		}
		names[i] = name
		if member == model.User {
			names[i] = "you"
		}
	}
	return strings.Join(names, " and "), nil
}

// openChannel returns a channel, unless the actor is an agent that is left out of it.
func (t *Tx) openChannel(id string) (model.Channel, error) {
	c, err := channels.Get(t, id)
	if err != nil {
		return c, err
	}
	if t.Actor.AgentID() != "" && c.Direct() && !slices.Contains(c.Members, t.Actor) {
		return model.Channel{}, model.Errorf(model.Forbidden, "That is a direct conversation between others.")
	}
	return c, nil
}

// Channel returns one channel.
func (s *Store) Channel(ctx context.Context, id string) (model.Channel, error) {
	return Reading(ctx, s, func(t *Tx) (model.Channel, error) { return t.openChannel(id) })
}

// openToAgent is the SQL for "the agent with this id may read channel r". It holds for an empty id.
const openToAgent = "(r.members = '[]' OR instr(r.members, ?))"

// Channels lists a company's channels, oldest first. An agent sees only its own direct conversations.
func (s *Store) Channels(ctx context.Context, companyID string, page model.Page) (model.List[model.Channel], error) {
	return channels.Page(ctx, s, InCompany(companyID).And(openToAgent, actorOf(ctx).AgentID()), page)
}

// UnreadChannels returns those of a company that have messages which the person has not seen.
func (t *Tx) UnreadChannels(companyID string) ([]model.Channel, error) {
	return channels.Where(t, "r.company_id = ? AND unread > 0 AND "+openToAgent, companyID, t.Actor.AgentID())
}

// CreateChannel stores a new channel.
func (s *Store) CreateChannel(ctx context.Context, companyID string, edit model.Edit[model.ChannelFields]) (model.Channel, error) {
	return Creating(ctx, s, companyID, model.Channel{CompanyID: companyID}, edit, (*Tx).saveChannel)
}

// UpdateChannel changes a channel.
func (s *Store) UpdateChannel(ctx context.Context, id string, edit model.Edit[model.ChannelFields]) (model.Channel, error) {
	return Updating(ctx, s, channels, id, edit, (*Tx).saveChannel)
}

func (t *Tx) saveChannel(c model.Channel, edit model.Edit[model.ChannelFields]) (model.Channel, error) {
	if c.Direct() {
		return c, model.Errorf(model.Conflict, "A direct conversation has no name or description to change.")
	}
	if err := edit(&c.ChannelFields); err != nil {
		return c, err
	}
	c.Name = strings.TrimLeft(strings.TrimSpace(c.Name), "#")
	if err := model.CheckName("name", &c.Name); err != nil {
		return c, err
	}
	others, err := sqlite.All[string](t, "SELECT name FROM channels WHERE company_id = ? AND id <> ? AND members = '[]'", c.CompanyID, c.ID)
	if err != nil {
		return c, err
	}
	if slices.ContainsFunc(others, func(name string) bool { return strings.EqualFold(name, c.Name) }) {
		return c, model.ErrorAt("name", "", model.Errorf(model.Conflict, "There is a channel %s already. Choose another name.", c.Label()))
	}
	return channels.Save(t, c.ID, sqlite.ColumnsOf(c.ChannelFields).With("company_id", c.CompanyID).With("members", c.Members), "Channel "+c.Label(), model.OfCompany(c.CompanyID))
}

// addGeneralChannel gives a new company its first channel, which has the company's id.
func (t *Tx) addGeneralChannel(companyID string) error {
	_, err := channels.Insert(t, sqlite.Columns{"id": companyID, "company_id": companyID, "name": "general", "description": "", "members": "[]"})
	return err
}

// directChannel returns the conversation of two, and stores it if it is their first.
func (t *Tx) directChannel(companyID string, one, other model.Actor) (model.Channel, error) {
	members := model.JSONList[model.Actor]{min(one, other), max(one, other)}
	if found, err := channels.Find(t, "r.company_id = ? AND r.members = ? AND r.members <> '[]'", companyID, members); found != nil || err != nil {
		return model.OrZero(found), err
	}
	name, err := t.namesOf(members)
	if err != nil {
		return model.Channel{}, err
	}
	return channels.SaveSaying(t, "", sqlite.Columns{"company_id": companyID, "name": name, "description": "", "members": members}, name+" began a conversation", model.OfCompany(companyID))
}

// RemoveChannel deletes a channel with its messages.
func (s *Store) RemoveChannel(ctx context.Context, id string) error {
	return Removing(ctx, s, channels, id, func(t *Tx, c model.Channel) error {
		if err := t.withdrawApprovals("r.company_id = ? AND r.subject_id = ?", c.CompanyID, id); err != nil {
			return err
		}
		return channels.Remove(t, id, "Channel "+c.Label(), model.OfCompany(c.CompanyID))
	})
}

// MarkRead notes that the person has seen a channel's messages. It is no event, since nothing follows from it.
func (s *Store) MarkRead(ctx context.Context, id string) (model.Channel, error) {
	return Writing(ctx, s, func(t *Tx) (model.Channel, error) {
		if err := t.markRead(id); err != nil {
			return model.Channel{}, err
		}
		return channels.Get(t, id)
	})
}

func (t *Tx) markRead(channelID string) error {
	return t.Exec("UPDATE channels SET read_up_to = (SELECT coalesce(max(seq), 0) FROM messages WHERE channel_id = ?1) WHERE id = ?1", channelID)
}
