//go:build unix

package webhooks_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

// credential is in the path of every address here.
const credential = "dummy-topic"

func TestAddressIsOnlyAmongTheSecrets(t *testing.T) {
	t.Parallel()
	r := listen(t, http.StatusOK)
	// This receiver repeats the address in an answer that is not HTTP, which Go quotes in its error.
	garbled := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprintf(connection, "%s\r\n\r\n", request.RequestURI)
		_ = connection.Close()
	}))
	t.Cleanup(garbled.Close)
	c := harness.Start(t, "AGENTCO_LOG_LEVEL=debug").NewCompany()
	path := "/webhooks/" + harness.Post[api.NewWebhook](c, "/webhooks", fields{"url": garbled.URL + "/" + credential + "?key=" + credential}).ID
	assert.Contains(t, harness.Post[model.Delivery](c, path+"/test", nil).Error, "malformed")

	address := r.URL + "/" + credential + "-2"
	change := c.Request(http.MethodPatch, path, fields{"url": address})
	change.Header.Set("Idempotency-Key", "once")
	require.Equal(t, http.StatusOK, c.Send(change).Status)
	assert.Equal(t, model.Invalid, c.Do(http.MethodPatch, path, fields{"url": ""}).Problem().Code)
	assert.Equal(t, model.Invalid, c.Do(http.MethodPatch, path, fields{"url": r.URL, "format": "json", "events": []string{}}).Problem().Code)
	assert.Equal(t, address, harness.Patch[model.Webhook](c, path, fields{"name": "Phone"}).URL, "a refused edit changes nothing")
	run := c.Settled(c.Assign(c.Script("grep address "+c.Home.Path("secrets.json"))).ID, model.TaskDone)
	assert.Contains(t, c.Texts(run.ID)[0], "removed]")
	got, _ := r.next()
	assert.Equal(t, "/"+credential+"-2", got.path)

	harness.Post[model.Backup](c, "/backups", nil)
	assert.Equal(t, []string{"secrets.json"}, c.FilesWith(credential))
	harness.Call[any](c, http.MethodDelete, path, nil)
	assert.Empty(t, c.FilesWith(credential))
}

func TestAddressesOfTheFirstReleaseMoveOutOfItsDatabase(t *testing.T) {
	t.Parallel()
	r := listen(t, http.StatusOK)
	app := harness.New(t)
	require.NoError(t, exec.Command("tar", "--no-same-owner", "-xzf", "../storage/testdata/format-16.tar.gz", "-C", filepath.Dir(string(app.Home))).Run())
	// A webhook as that release stored it. Its first address is longer than a page, so replacing that leaves it in free pages.
	address := r.URL + "/" + credential
	signing := `{"webhook:phone": {"signing": "whsec_ZHVtbXktc2lnbmluZy1zZWNyZXQ="}}`
	require.NoError(t, os.WriteFile(app.Home.Path("secrets.json"), []byte(signing), 0o600))
	edit := fmt.Sprintf(`PRAGMA secure_delete = OFF;
		INSERT INTO webhooks SELECT 1, 'phone', 'Phone', replace(hex(zeroblob(2000)), '00', '%s'), '["done"]', 'text', 1, 0, at, at FROM events LIMIT 1;
		UPDATE webhooks SET url = '%s'`, credential, address)
	require.NoError(t, exec.Command("sqlite3", app.Home.Path(sqlite.FileName), edit).Run())
	old := filepath.Join(harness.TempDir(t), "old.db")
	require.NoError(t, exec.Command("cp", app.Home.Path(sqlite.FileName), old).Run())
	require.Zero(t, app.Exec("", "backup").Code)
	require.Equal(t, []string{sqlite.FileName}, app.FilesWith(credential), "no new backup has it, even before the move")

	app.Start()
	assert.Equal(t, []string{"secrets.json"}, app.FilesWith(credential))
	hook := harness.List[model.Webhook](app, "/webhooks")[0]
	assert.Equal(t, []any{address, model.WebhookText}, []any{hook.URL, hook.Format})
	path := "/webhooks/" + hook.ID
	harness.Patch[model.Webhook](app, path, fields{"paused": false})
	assert.Equal(t, model.DeliveryDelivered, harness.Post[model.Delivery](app, path+"/test", nil).Status)
	got, _ := r.next()
	assert.Equal(t, "/"+credential, got.path)

	harness.Patch[model.Webhook](app, path, fields{"url": r.URL + "/replaced"})
	app.Terminate()
	restored := app.Exec("", "restore", old)
	require.Zero(t, restored.Code, restored.Stderr)
	app.Start()
	assert.Equal(t, r.URL+"/replaced", harness.Get[model.Webhook](app, path).URL, "an old backup does not bring a replaced address back")
	assert.Empty(t, app.FilesWith(credential))
}
