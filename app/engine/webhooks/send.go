package webhooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/webhook"
)

// Timeout is how long a receiver may take to answer.
const Timeout = 10 * time.Second

const (
	// serviceGap is the pause after each request to a service. Slack takes one a second.
	serviceGap = time.Second
	// longestHold bounds the wait that a receiver can ask for.
	longestHold = 24 * time.Hour
	// longestAnswer is how many bytes of a refusal are read.
	longestAnswer = 4 << 10
)

func sign(header http.Header, secret, id string, body []byte) error {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return err
}

func (s *Sender) send(ctx context.Context, attempt webhook.Attempt) webhook.Outcome {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	request, err := s.requestOf(ctx, attempt)
	if err != nil {
		return webhook.Outcome{Failure: err.Error()}
	}
	outcome := outcomeOf(request, attempt.Webhook.Format)
	if attempt.Webhook.Format.IsService() {
		outcome.Hold = max(outcome.Hold, serviceGap)
	}
	return outcome
}

func (s *Sender) requestOf(ctx context.Context, attempt webhook.Attempt) (*http.Request, error) {
	w := attempt.Webhook
	secret, err := s.Vault.Value(group(w.ID), secretName)
	if err != nil || secret == "" {
		return nil, errors.Join(errors.New("its signing secret cannot be read, as after a restore into another data folder; add the webhook anew"), err)
	}
	address, err := s.addressOf(w)
	if err != nil {
		return nil, fmt.Errorf("its address cannot be read: %w", err)
	}
	p := postOf(attempt, s.PageURL())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(p.body))
	if err != nil {
		return nil, errors.New("its address is not valid; set it again")
	}
	if w.Format == model.WebhookDiscord {
		// Without it, Discord reports success for a message that it did not save.
		query := request.URL.Query()
		query.Set("wait", "true")
		request.URL.RawQuery = query.Encode()
	}
	request.Close, request.Header = true, p.header
	request.Header.Set("User-Agent", "Agentco/"+version.Number)
	// A message that has gained a notice since its last attempt is another one, so it goes by its newest delivery.
	return request, sign(request.Header, secret, attempt.Deliveries[len(attempt.Deliveries)-1].ID, p.body)
}

// outcomeOf makes a request.
func outcomeOf(request *http.Request, format model.WebhookFormat) webhook.Outcome {
	// A notice goes to the address that the person gave, and to no other.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if failure.Timeout() {
			return webhook.Outcome{Failure: fmt.Sprintf("it gave no answer within %s", Timeout)}
		}
		return webhook.Outcome{Failure: withoutAddress(failure.Err.Error(), request.URL)}
	}
	defer response.Body.Close()
	var outcome webhook.Outcome
	if response.Header.Get("X-RateLimit-Remaining") == "0" {
		outcome.Hold = waitOf(response.Header.Get("X-RateLimit-Reset-After"))
	}
	if response.StatusCode/100 == 2 {
		return outcome
	}
	outcome.Failure = fmt.Sprintf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	outcome.Hold = max(outcome.Hold, waitOf(response.Header.Get("Retry-After")))
	if format.IsService() {
		reason, wait := refusalIn(response.Body)
		outcome.Hold = max(outcome.Hold, wait)
		if reason != "" {
			outcome.Failure += " (" + model.Headline(withoutAddress(reason, request.URL)) + ")"
		}
	}
	return outcome
}

// slackError matches the code that is the whole of Slack's refusal, such as channel_is_archived.
var slackError = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]+(_[a-z]+)+$`) })

// refusalIn returns why a service refused a request, and how long it asks to wait, if its answer says so.
func refusalIn(answer io.Reader) (reason string, wait time.Duration) {
	body, _ := io.ReadAll(io.LimitReader(answer, longestAnswer))
	if slackError().Match(body) {
		return string(body), 0
	}
	// ntfy sets error, and Discord the other two.
	var refusal struct {
		Error, Message string
		RetryAfter     json.Number `json:"retry_after"`
	}
	_ = json.Unmarshal(body, &refusal)
	return cmp.Or(refusal.Error, refusal.Message), waitOf(refusal.RetryAfter.String())
}

// waitOf reads a number of seconds, or an HTTP date to wait until. Anything else is no wait.
func waitOf(text string) time.Duration {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longestHold.Seconds()) * float64(time.Second))
	}
	if until, err := http.ParseTime(text); err == nil {
		return min(max(time.Until(until), 0), longestHold)
	}
	return 0
}
