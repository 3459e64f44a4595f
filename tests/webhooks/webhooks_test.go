//go:build unix

// Package webhooks_test checks what a receiver on loopback is told.
package webhooks_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

type arrival struct {
	header     http.Header
	path, body string
}

// receiver answers with its status, or with 0 not until the sender gives up.
type receiver struct {
	*httptest.Server
	t        *testing.T
	status   atomic.Int64
	arrivals chan arrival
}

func listen(t *testing.T, status int64) *receiver {
	r := &receiver{t: t, arrivals: make(chan arrival, 100)}
	r.status.Store(status)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		status := r.status.Load()
		if r.arrivals <- (arrival{request.Header, request.URL.Path, string(body)}); status == 0 {
			<-request.Context().Done()
			return
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(status))
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) next() (got arrival, notice model.Notice) {
	r.t.Helper()
	harness.Until(r.t, "a delivery", func() bool { return len(r.arrivals) > 0 })
	got = <-r.arrivals
	_ = json.Unmarshal([]byte(got.body), &notice)
	return got, notice
}

func TestReceiverIsToldWhatNeedsThePersonAndWhatIsDone(t *testing.T) {
	t.Parallel()
	program, phone, silent := listen(t, http.StatusNoContent), listen(t, http.StatusOK), listen(t, 0)
	c := harness.Start(t).NewCompany()
	c.Settled(c.Assign(c.Script("exit 1")).ID, model.TaskBlocked)
	harness.Post[api.NewWebhook](c, "/webhooks", fields{"url": silent.URL, "name": "Silent"})
	hook := harness.Post[api.NewWebhook](c, "/webhooks", fields{"url": program.URL})
	added := c.Exec(c.Dir, "webhook", "add", phone.URL+"/topic", "--name", "Phone", "--format", "text", "--events", "needs_you")
	require.Zero(t, added.Code, added.Stderr)

	done := c.Assign(c.Script("true"), fields{"title": "Ping <!channel> & all"})
	got, notice := program.next()
	assert.Equal(t, model.NoticeDone, notice.Type, "nothing from before the webhook is sent")
	assert.Equal(t, []string{"Acme", done.ID, done.Key + " is done", done.Title}, []string{notice.Company, notice.TaskID, notice.Title, notice.Body})
	var chat struct{ Text string }
	require.NoError(t, json.Unmarshal([]byte(got.body), &chat))
	assert.Equal(t, done.Key+" is done\nPing &lt;!channel&gt; &amp; all", chat.Text)
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(hook.Secret, "whsec_"))
	require.NoError(t, err)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(got.header.Get("webhook-id") + "." + got.header.Get("webhook-timestamp") + "." + got.body))
	assert.Equal(t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), got.header.Get("webhook-signature"))

	stopped := c.Said(c.Assign(c.Script("echo up; sleep 600")).ID, "up")
	harness.Post[model.Task](c, "/tasks/"+stopped.TaskID+"/stop", nil)
	blocked := c.Assign(c.Script("exit 3"))
	_, notice = program.next()
	assert.Equal(t, []any{model.NoticeNeedsYou, blocked.ID}, []any{notice.Type, notice.TaskID}, "the person's own stop is no news")
	got, _ = phone.next()
	assert.True(t, strings.HasPrefix(got.body, blocked.Key+" is blocked\nDo the work\nAda failed: exit status 3."), got.body)

	require.Zero(t, c.Exec(c.Dir, "webhook", "edit", "phone", "--paused").Code)
	c.Assign(c.Script("exit 3"))
	program.next()
	require.Zero(t, c.Exec(c.Dir, "webhook", "edit", "phone", "--paused=false").Code)
	assert.Equal(t, "It arrived.\n", c.Exec(c.Dir, "webhook", "test", "Phone").Stdout)
	got, _ = phone.next()
	assert.Contains(t, got.body, "This is a test", "what happened during the pause is not sent")
	assert.Contains(t, c.Exec(c.Dir, "webhook", "list").Stdout, "Phone")

	for _, bad := range []fields{{"url": "file://" + c.Dir}, {"url": strings.Replace(phone.URL, "//", "//me:pw@", 1)}, {"url": phone.URL, "events": []string{}}} {
		assert.Equal(t, model.Invalid, c.Do(http.MethodPost, "/webhooks", bad).Problem().Code, bad)
	}
	backup, err := os.ReadFile(harness.Post[model.Backup](c, "/backups", nil).Path)
	require.NoError(t, err)
	assert.NotContains(t, string(backup)+string(c.Do(http.MethodGet, "/webhooks", nil).Body), hook.Secret)
	require.Zero(t, c.Exec(c.Dir, "webhook", "remove", "Silent").Code)
	c.Terminate()
}

func TestDeliveryIsRepeatedWithItsIDAcrossAKillUntilItArrives(t *testing.T) {
	t.Parallel()
	r := listen(t, http.StatusTemporaryRedirect)
	c := harness.Start(t).NewCompany()
	path := "/webhooks/" + harness.Post[api.NewWebhook](c, "/webhooks", fields{"url": r.URL}).ID
	c.Assign(c.Script("true"))
	first, _ := r.next()
	var delivery model.Delivery
	read := func() model.Delivery {
		delivery = harness.List[model.Delivery](c, path+"/deliveries")[0]
		return delivery
	}
	harness.Until(t, "the failure to be on record", func() bool { return read().Attempts > 0 })
	assert.Contains(t, delivery.Error, "307", "a redirect is not followed")
	assert.Greater(t, *delivery.NextAt, delivery.UpdatedAt)
	assert.NotNil(t, harness.Get[model.Webhook](c, path).Failing)

	c.Kill()
	r.status.Store(http.StatusOK)
	c.Start()
	harness.Until(t, "the delivery", func() bool { return read().Status == "delivered" })
	again, _ := r.next()
	assert.Equal(t, first.body, again.body)
	assert.Equal(t, first.header.Get("webhook-id"), again.header.Get("webhook-id"))
	assert.Len(t, harness.List[model.Delivery](c, path+"/deliveries"), 1)
	assert.Nil(t, harness.Get[model.Webhook](c, path).Failing)
}
