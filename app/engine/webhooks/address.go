package webhooks

import (
	"context"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db/model"
)

// addressName is the name of a webhook's address among its secrets. For a chat
// or a push service the address is the credential, so the database never has it.
const addressName = "address"

// addressIn returns the address that an edit sets, or nil if it sets none.
func addressIn(edit model.Edit[model.WebhookFields]) (*string, error) {
	const untouched = "\x00"
	fields := model.WebhookFields{URL: untouched}
	if err := edit(&fields); err != nil || fields.URL == untouched {
		return nil, err
	}
	address := strings.TrimSpace(fields.URL)
	parsed, err := url.Parse(address)
	switch {
	case err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "":
		return nil, errNoAddress()
	case parsed.User != nil:
		return nil, model.FieldErrorf("url", "has a user name or password in it. Have the receiver check the signature instead.")
	}
	return &address, nil
}

func errNoAddress() error {
	return model.FieldErrorf("url", "must be an address that starts with http:// or https://.")
}

// withDefaults adds to an edit what follows from an address, which replaces the one before. A webhook
// without a name gets that of the host. One that moves to a service gets its format, unless the edit names another.
func withDefaults(before, address string, edit model.Edit[model.WebhookFields]) model.Edit[model.WebhookFields] {
	return func(fields *model.WebhookFields) error {
		if format := serviceAt(address); format != "" && format != serviceAt(before) {
			fields.Format = format
		}
		if err := edit(fields); err != nil {
			return err
		}
		if strings.TrimSpace(fields.Name) == "" {
			fields.Name = publicHost(address)
		}
		return nil
	}
}

// serviceAddresses match the addresses that take a service's format. Slack's workflows, and
// Discord's addresses that end in /slack or /github, take others.
var serviceAddresses = sync.OnceValue(func() map[model.WebhookFormat]*regexp.Regexp {
	return map[model.WebhookFormat]*regexp.Regexp{
		model.WebhookNtfy:    regexp.MustCompile(`(?i)^https?://ntfy\.[^/]+/.`),
		model.WebhookSlack:   regexp.MustCompile(`(?i)^https://hooks\.slack(-gov)?\.com/services/`),
		model.WebhookDiscord: regexp.MustCompile(`(?i)^https://(\w+\.)?discord(app)?\.com/api/(v\d+/)?webhooks/[^/]+/[^/?]+/?(\?|$)`),
	}
})

// serviceAt returns the format of an address's service, or "" if it is not known.
func serviceAt(address string) model.WebhookFormat {
	for format, pattern := range serviceAddresses() {
		if pattern.MatchString(address) {
			return format
		}
	}
	return ""
}

// publicHost is the end of an address's host. Some services put the credential at the start of a long one.
func publicHost(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if net.ParseIP(parsed.Hostname()) != nil {
		return parsed.Hostname()
	}
	labels := strings.Split(parsed.Hostname(), ".")
	return strings.Join(labels[max(0, len(labels)-3):], ".")
}

// withoutAddress keeps an address out of the cause of a failure, which is stored. A receiver may repeat it in a malformed answer.
func withoutAddress(cause string, address *url.URL) string {
	pairs := []string{address.Hostname(), publicHost(address.String())}
	for _, part := range []string{address.EscapedPath(), address.Path, address.RawQuery} {
		if len(part) > len("/") {
			pairs = append(pairs, part, "…")
		}
	}
	return strings.NewReplacer(pairs...).Replace(cause)
}

// addressOf returns where a webhook's deliveries go.
func (s *Sender) addressOf(w model.Webhook) (string, error) {
	if w.URL != "" {
		// MoveAddresses has yet to succeed.
		return w.URL, nil
	}
	return s.Vault.Value(group(w.ID), addressName)
}

// withAddress fills in a webhook's address, for the person. One that cannot be
// read stays empty, so that the webhook can still be seen, changed and removed.
func (s *Sender) withAddress(w model.Webhook) model.Webhook {
	w.URL, _ = s.addressOf(w)
	return w
}

// MoveAddresses moves the addresses that an earlier version stored in the database to the secrets.
func (s *Sender) MoveAddresses(ctx context.Context) error {
	return s.Records.MoveWebhookAddresses(ctx, func(w model.Webhook) error {
		places, err := s.Vault.Places(group(w.ID))
		if err != nil {
			return err
		}
		// After a restore, the address in the database may be one that has been replaced since.
		if _, kept := places[addressName]; kept {
			return nil
		}
		return s.Vault.Change(secrets.Changes{addressName: &w.URL}, func(commit func(string) error) error { return commit(group(w.ID)) })
	})
}
