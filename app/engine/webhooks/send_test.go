package webhooks

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/webhook"
)

func TestAnAnswerSaysWhyAndHowLongToWait(t *testing.T) {
	const limited = "it answered 429 Too Many Requests"
	for _, c := range []struct {
		format model.WebhookFormat
		status int
		header map[string]string
		body   string
		want   webhook.Outcome
	}{
		{model.WebhookSlack, 200, nil, "ok", webhook.Outcome{}},
		{model.WebhookSlack, 410, nil, "channel_is_archived", webhook.Outcome{Failure: "it answered 410 Gone (channel_is_archived)"}},
		{model.WebhookSlack, 429, map[string]string{"Retry-After": "30"}, "", webhook.Outcome{Failure: limited, Hold: 30 * time.Second}},
		{model.WebhookDiscord, 429, map[string]string{"Retry-After": "1"}, `{"message": "Slow down.", "retry_after": 1.5}`, webhook.Outcome{Failure: limited + " (Slow down.)", Hold: 1500 * time.Millisecond}},
		{model.WebhookDiscord, 200, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "2.5"}, "{}", webhook.Outcome{Hold: 2500 * time.Millisecond}},
		{model.WebhookNtfy, 403, nil, `{"code": 40301, "error": "no /dummy-topic"}`, webhook.Outcome{Failure: "it answered 403 Forbidden (no …)"}},
		{model.WebhookJSON, 429, map[string]string{"Retry-After": "Fri, 01 Jan 2500 00:00:00 GMT"}, `{"error": "private"}`, webhook.Outcome{Failure: limited, Hold: longestHold}},
		{model.WebhookJSON, 429, map[string]string{"Retry-After": "1e99"}, "", webhook.Outcome{Failure: limited, Hold: longestHold}},
		{model.WebhookJSON, 429, map[string]string{"Retry-After": "NaN"}, "", webhook.Outcome{Failure: limited}},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for name, value := range c.header {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			_, _ = w.Write([]byte(c.body))
		}))
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/dummy-topic", nil)
		require.NoError(t, err)
		assert.Equal(t, c.want, outcomeOf(request, c.format))
		server.Close()
	}
}

// No request is made here.
func TestAnAddressProposesItsFormat(t *testing.T) {
	const slack, discord = "https://hooks.slack.com/services/T0/B0/dummy", "https://discord.com/api/webhooks/1/dummy"
	for _, c := range []struct {
		before, address string
		chosen, want    model.WebhookFormat
	}{
		{"", "https://ntfy.sh/dummy", "", model.WebhookNtfy},
		{"", "https://ntfy.example.com/dummy?auth=dummy", "", model.WebhookNtfy},
		{"", slack, "", model.WebhookSlack},
		{"", discord + "?thread_id=2", "", model.WebhookDiscord},
		{"", discord + "/slack", "", model.WebhookJSON},
		{"", "https://hooks.slack.com/triggers/T0/1/dummy", "", model.WebhookJSON},
		{"", "https://example.com/https://ntfy.sh/dummy", "", model.WebhookJSON},
		{"", slack, model.WebhookText, model.WebhookText},
		{slack, slack + "2", "", model.WebhookJSON},
		{slack, discord, "", model.WebhookDiscord},
	} {
		fields := model.WebhookFields{Format: model.WebhookJSON}
		require.NoError(t, withDefaults(c.before, c.address, func(fields *model.WebhookFields) error {
			if c.chosen != "" {
				fields.Format = c.chosen
			}
			return nil
		})(&fields))
		assert.Equal(t, c.want, fields.Format, c.address)
	}
}
