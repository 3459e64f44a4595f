package webhooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
)

// Timeout is how long a receiver may take to answer.
const Timeout = 10 * time.Second

// pauseAfter returns how long to wait after an attempt has failed, or 0 after the last, which is 16 hours after the first.
func pauseAfter(attempt int) time.Duration {
	const attempts = 11
	if attempt >= attempts {
		return 0
	}
	pause := 2 * time.Second
	for range attempt - 1 {
		pause *= 3
	}
	return pause
}

func bodyOf(w model.Webhook, notice model.Notice) (body []byte, contentType string) {
	text := notice.Title + "\n" + notice.Body
	if w.Format == model.WebhookText {
		return []byte(text), "text/plain; charset=utf-8"
	}
	// Chat services show "text", and read these characters in it as links and mentions.
	return model.PayloadOf(struct {
		model.Notice
		Text string `json:"text"`
	}{notice, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)}), "application/json"
}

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

func (s *Sender) send(ctx context.Context, w model.Webhook, d model.Delivery) error {
	secret, err := s.Vault.Value(group(w.ID), secretName)
	if err != nil || secret == "" {
		return errors.Join(errors.New("its signing secret cannot be read, as after a restore into another data folder; add the webhook anew"), err)
	}
	address, err := s.addressOf(w)
	if err != nil {
		return fmt.Errorf("its address cannot be read: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	body, contentType := bodyOf(w, d.Notice)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return errors.New("its address is not valid; set it again")
	}
	request.Close = true
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("User-Agent", "Agentco/"+version.Number)
	if err := sign(request.Header, secret, d.ID, body); err != nil {
		return err
	}
	// A notice goes to the address that the person gave, and to no other.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if failure.Timeout() {
			return fmt.Errorf("it gave no answer within %s", Timeout)
		}
		return errors.New(withoutAddress(failure.Err.Error(), request.URL))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
