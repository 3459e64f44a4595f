package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func webhookNoun() noun {
	return noun{
		name: "webhook", plural: "webhooks", short: "Webhooks, which tell an address what needs you and what is done",
		title: "name", subject: "url", subjectUsage: "URL",
		fields: []field{
			nameField(),
			{"url", "url", word("address"), "where to send a POST"},
			{"events", "events", several(word("event")), "needs_you, done, or as by default both"},
			{"format", "format", word("format"), "ntfy, slack, discord, json or text; by default that of the address's service, and else json"},
			{"paused", "paused", onOff(), "send nothing"},
			{"failing", "failing", kind{}, ""},
		},
		columns: []string{"name", "events", "format", "paused", "failing"},
		examples: map[string]string{
			"add": "https://ntfy.sh/my-secret-topic --name Phone --events needs_you", "edit": "Phone --paused",
			"test": "Phone", "deliveries": "Phone", "remove": "Phone",
		},
	}
}

func (s *session) webhookCommand() *cobra.Command {
	n := webhookNoun()
	cmd := s.nounCommand(n)
	cmd.AddCommand(
		s.about(n, n.verb("test", "WEBHOOK", "Send a test; fails unless it arrives"), s.testWebhook),
		s.about(n, n.verb("deliveries", "WEBHOOK", "List what has been sent, newest first"), s.listDeliveries))
	return cmd
}

// confirmWebhook returns what is printed once a webhook is saved: for a new one its secret, and else the text.
func (s *session) confirmWebhook(text string, r record) string {
	if secret := r.text("secret"); secret != "" {
		s.out.Remark("%s Its format is %s. The secret that it signs with is shown only this once.", text, r.text("format"))
		text = secret
		if model.WebhookFormat(r.text("format")).IsService() {
			s.warnOfLocalLinks()
		}
	}
	return text
}

func (s *session) warnOfLocalLinks() {
	if settings, err := client.Get[api.Settings](s.ctx, s.api, "/settings"); err == nil && settings.PublicURL == "" {
		s.out.Remark(`Its links will open only on this computer. For them to work on a phone, set "agentco settings edit --public-url".`)
	}
}

func (s *session) testWebhook(id string) error {
	delivery, err := client.Post[model.Delivery](s.ctx, s.api, "/webhooks/"+id+"/test", nil)
	switch {
	case err != nil:
		return err
	case delivery.Status == model.DeliveryDelivered:
		s.out.Result(delivery, "It arrived.")
		return nil
	case delivery.Error == "":
		s.out.Result(delivery, "It waits behind earlier deliveries, or for the receiver's rate limit.")
	default:
		s.out.Result(delivery, fmt.Sprintf("It did not arrive: %s. It will be tried again.", delivery.Error))
	}
	return errFailed
}

func (s *session) listDeliveries(id string) error {
	list, err := client.Get[model.List[model.Delivery]](s.ctx, s.api, "/webhooks/"+id+"/deliveries")
	if err != nil {
		return err
	}
	rows := [][]string{{"WHEN", "STATUS", "ATTEMPTS", "NOTICE", "LAST ERROR"}}
	for _, d := range list.Items {
		rows = append(rows, []string{withLocalTimes(string(d.CreatedAt)), string(d.Status), strconv.Itoa(d.Attempts), d.Notice.Title, d.Error})
	}
	s.out.Result(list, terminal.Table(rows))
	return nil
}
