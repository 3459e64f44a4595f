package model_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

func TestAServiceGetsABurstInFewMessages(t *testing.T) {
	start := time.Date(2027, 1, 12, 2, 0, 0, 0, time.UTC)
	// sent returns the seconds at which messages go, if a notice comes at every step up to a last second.
	sent := func(format model.WebhookFormat, step, last int) (seconds []int) {
		q := model.WebhookQueue{Format: format}
		for second := range 200 {
			now := start.Add(time.Duration(second) * time.Second)
			if second%step == 0 && second <= last {
				if q.OldestNew == "" {
					q.OldestNew = model.At(now)
				}
				q.NewestNew = model.At(now)
			}
			if q.OldestNew != "" && !q.DueAt().After(now) {
				seconds, q = append(seconds, second), model.WebhookQueue{Format: format, SentAt: model.At(now)}
			}
		}
		return seconds
	}
	assert.Equal(t, []int{2}, sent(model.WebhookNtfy, 1, 0), "one notice")
	assert.Equal(t, []int{4}, sent(model.WebhookNtfy, 1, 2), "a short burst")
	assert.Equal(t, []int{5, 51}, sent(model.WebhookSlack, 1, 49), "a flood of 50")
	assert.Equal(t, []int{5, 65, 125, 152}, sent(model.WebhookSlack, 1, 150), "a flood that goes on")
	assert.Equal(t, []int{2, 17, 32}, sent(model.WebhookDiscord, 5, 30), "a trickle")
	assert.Equal(t, []int{0, 1, 2}, sent(model.WebhookJSON, 1, 2), "a program waits for nothing")

	at := func(seconds int) model.Time { return model.At(start.Add(time.Duration(seconds) * time.Second)) }
	q := model.WebhookQueue{Format: model.WebhookSlack, SentAt: at(0), OldestNew: at(1), NewestNew: at(1), NextOther: at(6)}
	assert.Equal(t, at(6), model.At(q.DueAt()), "a retry keeps its time")
	q.HeldUntil = at(90)
	assert.Equal(t, at(90), model.At(q.DueAt()), "nothing goes during a rate limit")
}
