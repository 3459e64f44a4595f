//go:build unix

package webhooks_test

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// service is a fake ntfy, Slack or Discord. It refuses what the real one refuses, and fails the test then.
type service struct {
	*httptest.Server
	mu sync.Mutex
	// shown has what a person sees of each message, with its link.
	shown []string
	// limitNext makes it refuse one request for its rate limit, and take none before allowedAt.
	limitNext bool
	allowedAt time.Time
}

// readers return what a service shows of a request, or why it refuses it.
var readers = map[model.WebhookFormat]func(*http.Request, []byte) (shown, refusal string){
	model.WebhookNtfy: func(r *http.Request, body []byte) (string, string) {
		title, err := new(mime.WordDecoder).DecodeHeader(r.Header.Get("Title"))
		if err != nil || len(title) > 1024 || len(body) > 4096 || !utf8.Valid(body) || strings.Count(r.URL.Path, "/") != 1 {
			return "", `{"error": "invalid request"}`
		}
		return title + "\n" + string(body) + "\n" + r.Header.Get("Click"), ""
	},
	model.WebhookSlack: func(_ *http.Request, body []byte) (shown, refusal string) {
		var message struct {
			Text   string
			Blocks []struct{ Text struct{ Type, Text string } }
		}
		if json.Unmarshal(body, &message) != nil || message.Text == "" {
			return "", "invalid_payload"
		}
		for _, block := range message.Blocks {
			if length := utf8.RuneCountInString(block.Text.Text); length < 1 || length > 3000 || !slices.Contains([]string{"plain_text", "mrkdwn"}, block.Text.Type) {
				return "", "invalid_blocks"
			}
			shown += block.Text.Text + "\n"
		}
		if strings.Contains(message.Text+shown, "<!") {
			shown += pinged
		}
		return shown, ""
	},
	model.WebhookDiscord: func(r *http.Request, body []byte) (string, string) {
		var message struct {
			Content  string
			Mentions *struct{ Parse []string } `json:"allowed_mentions"`
		}
		if json.Unmarshal(body, &message) != nil || message.Content == "" || utf8.RuneCountInString(message.Content) > 2000 {
			return "", `{"message": "Invalid Form Body"}`
		}
		if r.URL.Query().Get("wait") != "true" {
			return "", `{"message": "This fake would lose the message, and not say so."}`
		}
		if message.Mentions == nil || len(message.Mentions.Parse) > 0 {
			message.Content += pinged
		}
		return message.Content, ""
	},
}

const pinged = "(everyone was notified)"

func serve(t *testing.T, format model.WebhookFormat) *service {
	s := &service{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		shown, refusal := readers[format](r, body)
		switch {
		case !assert.Empty(t, refusal, format):
			http.Error(w, refusal, http.StatusBadRequest)
		case !assert.False(t, time.Now().Before(s.allowedAt), "%s was asked during its rate limit", format):
			w.WriteHeader(http.StatusTooManyRequests)
		case s.limitNext:
			s.limitNext, s.allowedAt = false, time.Now().Add(4*time.Second)
			w.Header().Set("Retry-After", "4")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			s.shown, s.allowedAt = append(s.shown, shown), time.Now().Add(900*time.Millisecond)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *service) messages() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.shown)
}

// settled waits until a webhook has some deliveries, all of which have arrived.
func settled(c *harness.Company, hookID string, count int) {
	harness.Until(c.T, "the deliveries", func() bool {
		all := harness.List[model.Delivery](c, "/webhooks/"+hookID+"/deliveries")
		return len(all) == count && !slices.ContainsFunc(all, func(d model.Delivery) bool { return d.Status != model.DeliveryDelivered })
	})
}

func TestEachServiceGetsTheWordsAndALinkOnceAcrossARateLimitAndARestart(t *testing.T) {
	t.Parallel()
	const page = "https://agents.example"
	c := harness.Start(t, "AGENTCO_PUBLIC_URL="+page).NewCompany()
	services := map[string]*service{}
	for format := range readers {
		s := serve(t, format)
		s.limitNext = true
		require.Zero(t, c.Exec(c.Dir, "webhook", "add", s.URL+"/dummy", "--name", string(format), "--format", string(format)).Code)
		hooks := harness.List[model.Webhook](c, "/webhooks")
		services[hooks[len(hooks)-1].ID] = s
	}
	program := listen(t, http.StatusOK)
	harness.Post[api.NewWebhook](c, "/webhooks", fields{"url": program.URL})

	task := c.Assign(c.Script("true"), fields{"title": "Überprüfe 日本語 🎉 <!channel> @everyone"})
	got, notice := program.next()
	link := page + "/#" + notice.Path
	assert.Contains(t, link, task.Key)
	assert.Contains(t, got.body, `"link":"`+link+`"`)
	for id := range services {
		harness.Until(t, "the rate limit", func() bool {
			deliveries := harness.List[model.Delivery](c, "/webhooks/"+id+"/deliveries")
			return len(deliveries) > 0 && deliveries[0].Attempts > 0
		})
	}
	c.Kill()
	c.Start()
	for id, s := range services {
		settled(c, id, 1)
		require.Len(t, s.messages(), 1)
		shown := s.messages()[0]
		for _, want := range []string{task.Key + " is done", "Überprüfe 日本語 🎉", link} {
			assert.Contains(t, shown, want)
		}
		assert.NotContains(t, shown, pinged)
	}
	assert.Equal(t, "It arrived.\n", c.Exec(c.Dir, "webhook", "test", "slack").Stdout)
}

func TestAFloodIsFewMessagesForAPersonAndEveryNoticeForAProgram(t *testing.T) {
	t.Parallel()
	const flood = 50
	c := harness.Start(t).NewCompany()
	phone, program := serve(t, model.WebhookNtfy), listen(t, http.StatusOK)
	hook := harness.Post[api.NewWebhook](c, "/webhooks", fields{"url": phone.URL + "/dummy", "format": "ntfy"})
	programHook := harness.Post[api.NewWebhook](c, "/webhooks", fields{"url": program.URL})
	agent := c.Script("true")
	for range flood {
		c.Assign(agent)
	}
	settled(c, hook.ID, flood)
	settled(c, programHook.ID, flood)
	assert.Len(t, program.arrivals, flood)

	told := 0
	for _, shown := range phone.messages() {
		count := 1
		if _, err := fmt.Sscanf(shown, "%d things are done", &count); err == nil {
			assert.True(t, strings.HasSuffix(shown, "/#/dashboard"), shown)
		}
		told += count
	}
	assert.Equal(t, flood, told)
	// How few depends on this machine's speed. TestAServiceGetsABurstInFewMessages has the exact times.
	assert.Less(t, len(phone.messages()), flood/5)
}
