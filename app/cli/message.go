package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func channelNoun() noun {
	return noun{
		name: "channel", plural: "channels", short: "Channels, in which you and the agents write messages",
		owner: "company", title: "name", subject: "name", subjectUsage: "NAME",
		fields:   []field{nameField(), descriptionField(), {"unread", "unread", lineNumber(), ""}, {"last-message", "lastMessageAt", instant(), ""}},
		columns:  []string{"name", "unread", "last-message", "description"},
		destroys: "its messages",
		examples: map[string]string{"add": `releases --description "What ships when"`, "edit": "releases --name shipping"},
	}
}

func (s *session) messageCommand() *cobra.Command {
	cmd := group("message", "Messages in channels, and direct ones with an agent", s.sendCommand(), s.messagesCommand())
	cmd.Aliases = []string{"messages"}
	cmd.Long = cmd.Short + ".\n\nWHERE is @ and an agent's name, or a channel's name, whose # needs quotes and can be left out.\nInside a run, @person is the person."
	s.addCompanyFlag(cmd)
	return cmd
}

// speaker is who the command writes as.
func speaker() model.Actor {
	if id := os.Getenv("AGENTCO_AGENT_ID"); id != "" {
		return model.AgentActor(id)
	}
	return model.User
}

// addressOf returns what to type for a channel.
func (s *session) addressOf(channel model.Channel) string {
	if i := slices.Index(channel.Members, model.User); i >= 0 {
		return "@" + s.label("agent", channel.Members[1-i].AgentID())
	}
	return channel.Label()
}

// recipient returns the other of a direct conversation, or "" if where names a channel.
func (s *session) recipient(where string) (model.Actor, error) {
	name, direct := strings.CutPrefix(where, "@")
	switch {
	case !direct:
		return "", nil
	case name == "person" && speaker() != model.User:
		return model.User, nil
	}
	id, err := s.idOf("agent", name)
	return model.AgentActor(id), err
}

func (s *session) sendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "send WHERE TEXT", Aliases: []string{"add"}, Short: "Send a message; a direct one, or @Name in one, wakes that agent", Args: takes(2, -1),
		Example: "  agentco message send @Ada \"How far is the parser?\" --wait\n  agentco message send general - < news.md",
	}
	wait := cmd.Flags().BoolP("wait", "w", false, "wait for the next message there, and print it")
	timeout := cmd.Flags().Duration("timeout", 10*time.Minute, "the longest that --wait waits")
	cmd.RunE = s.online(func(args []string) error {
		body, err := orStdin(strings.Join(args[1:], " "))
		if err != nil {
			return err
		}
		sent, err := s.send(args[0], body)
		if err != nil {
			return err
		}
		if !*wait {
			s.out.Result(sent, "Sent to "+args[0]+".")
			return nil
		}
		s.out.Data(sent)
		return s.awaitReply(sent, *timeout)
	})
	return cmd
}

func (s *session) send(where, body string) (none model.Message, err error) {
	other, err := s.recipient(where)
	if err != nil {
		return none, err
	}
	if other != "" {
		return client.Post[model.Message](s.ctx, s.api, "/companies/"+s.companyID+"/messages", record{"to": cmp.Or(other.AgentID(), string(other)), "body": body})
	}
	id, err := s.idOf("channel", where)
	if err != nil {
		return none, err
	}
	return client.Post[model.Message](s.ctx, s.api, "/channels/"+id+"/messages", record{"body": body})
}

// replyTo returns the first message of another after sent, or an empty one.
func (s *session) replyTo(ctx context.Context, sent model.Message) (reply model.Message, err error) {
	for after := new(""); after != nil; {
		newest, err := client.Get[model.List[model.Message]](ctx, s.api, "/channels/"+sent.ChannelID+"/messages?after="+url.QueryEscape(*after))
		if err != nil {
			return model.Message{}, err
		}
		for _, m := range newest.Items {
			if m.ID == sent.ID {
				return reply, nil
			}
			if m.Author != sent.Author {
				reply = m
			}
		}
		after = newest.Next
	}
	return reply, nil
}

// awaitReply prints the first message of another after sent. One from Agentco itself says why there is no reply.
func (s *session) awaitReply(sent model.Message, timeout time.Duration) error {
	s.outlastRestarts()
	ctx, cancel := context.WithTimeout(s.ctx, timeout)
	defer cancel()
	var reply model.Message
	err := s.api.Until(ctx, func() (bool, error) {
		var err error
		reply, err = s.replyTo(ctx, sent)
		return reply.ID != "", err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		s.out.Remark(`The message was sent, and has had no reply in %s. An agent replies once it is free; "agentco message list" shows it then.`, shortDuration(timeout))
		return errNotDone
	}
	if err != nil {
		return err
	}
	s.out.Result(reply, messageText(reply))
	s.markRead(sent.ChannelID)
	if reply.Author == model.System {
		return errNotDone
	}
	return nil
}

func messageText(m model.Message) string {
	return fmt.Sprintf("%s, %s\n%s", terminal.Fit(m.AuthorName, previewWidth), localTime(m.CreatedAt), terminal.Indent("  ", m.Body))
}

// markRead is refused to a run and to a token that only reads, which have read all the same.
func (s *session) markRead(channelID string) {
	_, _ = client.Post[struct{}](s.ctx, s.api, "/channels/"+channelID+"/read", nil)
}

func (s *session) messagesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list WHERE", Aliases: []string{"ls"}, Short: "Print the last messages, oldest first, and mark them read", Args: takes(1, 1),
		Example: "  agentco message list general\n  agentco message list @Ada --last 5",
	}
	last := cmd.Flags().UintP("last", "n", 50, "how many; 0 for all")
	cmd.RunE = s.online(func(args []string) error {
		id, err := s.channelAt(args[0])
		if err != nil {
			return err
		}
		messages := []model.Message{}
		for after := new(""); id != "" && after != nil && (*last == 0 || uint(len(messages)) < *last); {
			page, err := client.Get[model.List[model.Message]](s.ctx, s.api, "/channels/"+id+"/messages?after="+url.QueryEscape(*after))
			if err != nil {
				return err
			}
			messages, after = append(messages, page.Items...), page.Next
		}
		if *last > 0 {
			messages = messages[:min(*last, uint(len(messages)))]
		}
		slices.Reverse(messages)
		s.out.Data(model.List[model.Message]{Items: messages})
		for _, m := range messages {
			s.out.Text(messageText(m))
		}
		if len(messages) > 0 {
			s.markRead(id)
		} else if !s.out.JSON {
			s.out.Remark("There are no messages in %s.", args[0])
		}
		return nil
	})
	return cmd
}

// channelAt returns the id of a channel, or "" for a direct conversation that has not begun.
func (s *session) channelAt(where string) (string, error) {
	other, err := s.recipient(where)
	if err != nil {
		return "", err
	}
	if other == "" {
		return s.idOf("channel", where)
	}
	channels, err := client.List[model.Channel](s.ctx, s.api, "/companies/"+s.companyID+"/channels")
	for _, channel := range channels {
		if slices.Contains(channel.Members, other) && slices.Contains(channel.Members, speaker()) {
			return channel.ID, nil
		}
	}
	return "", err
}
