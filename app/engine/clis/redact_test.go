package clis

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/worker"
)

// shown returns what is left of a text once some secrets are removed.
func shown(found []namedValue, text string) string {
	hidden := map[string]string{}
	hide(hidden, found)
	return worker.NewRedactor(hidden).Replace(text)
}

func TestOrdinarySettingsStayReadable(t *testing.T) {
	for _, entry := range []string{
		"NODE_ENV=development", "AWS_REGION=ap-southeast-2", "TZ=America/Los_Angeles", "LANG=en_US.UTF-8", "TEAM=platform-infra",
		"NODE_OPTIONS=--max-old-space-size=4096", "ANTHROPIC_MODEL=claude-sonnet-4-5-20250929", "RUST_LOG=hyper=warn,app=debug",
		"ANTHROPIC_BASE_URL=https://gateway.example.com/api/anthropic", "SERVER=http://127.0.0.1:8080/v1", "GREETING=Good morning",
		"AUTH_MODE=interactive", "USE_TOKEN=true", "MAX_THINKING_TOKENS=31999", "TOKEN_FILE=/run/nowhere/token", "PWD=/nowhere/project",
		"GIT_AUTHOR_NAME=Ada Lovelace", "GITHUB_SHA=9f2c41d7e8b3a6905c1d4e7f8a2b3c6d9e0f1a2b", "SSH_AUTH_SOCK=" + t.TempDir(),
		"AWS_SECRET_ACCESS_KEY=test", "POSTGRES_PASSWORD=postgres", "CLAUDE_CODE_MAX_OUTPUT_TOKENS=1000000",
		`CONFIG={"model": "local/small-model", "apiKey": "{env:MY_KEY}"}`,
	} {
		name, value, _ := strings.Cut(entry, "=")
		assert.Empty(t, secretsOfVariable(name, value), entry)
		assert.Empty(t, secretsOfConnectorVariable(name, value), entry)
	}
}

func TestKeyIsRemovedByItsNameOrItsLook(t *testing.T) {
	for _, entry := range []string{
		"NPM_TOKEN=a-dummy", "AWS_SECRET_ACCESS_KEY=/dummy/dummy", "PGPASSWORD=sunflower", "MYSQL_PWD=sunflower", "npm_config__authToken=dummy-value",
		"SECRET_KEY_BASE=dummy-value", "AWS_ACCESS_KEY_ID=AKIADUMMYDUMMYDUMMY0", "SLACK_WEBHOOK_URL=https://chat.example.com/my-own-topic",
		"ODD=q7Zp2Lm9Xw4Rt8", "ODD=0a1b2c3d4e5f60718293a4b5c6d7e8f9", "ODD=sk-dummy-dummy-dummy-dummy", "ODD=123e4567-e89b-12d3-a456-426614174000",
		"DB_PASSWORD=483920", "NODE_ENV=q7Zp2Lm9Xw4Rt8", "HTTPS_PROXY=http://me:sunflower@proxy.example.com:3128",
	} {
		name, value, _ := strings.Cut(entry, "=")
		assert.Equal(t, "["+name+" removed]", shown(secretsOfVariable(name, value), value), entry)
		assert.Equal(t, "["+name+" removed]", shown(secretsOfConnectorVariable(name, value), value), entry)
	}
}

func TestConnectorVariableIsRemovedUnlessItIsPlainlyASetting(t *testing.T) {
	for _, value := range []string{"hunter2-of-mine", "correct-horse-battery-staple", "S3cr3t!pass", "https://push.example.com/my-own-topic", "4711081542"} {
		assert.Equal(t, "[ODD removed]", shown(secretsOfConnectorVariable("ODD", value), value))
	}
}

func TestNamedSecretIsRemovedWithTheCredentialsInIt(t *testing.T) {
	for _, row := range []struct{ value, text, want string }{
		{"https://db.example.com", "at https://db.example.com/x", "at [S removed]/x"},
		{"development", "development", "[S removed]"},
		{"pin42", "pin42, spin42 and pin421", "[S removed], spin42 and pin421"},
		{"postgres://u:p%40ss%2Fword@host/db", "p%40ss%2Fword p@ss/word host", "[S password removed] [S password 2 removed] host"},
		{"postgres://u:raw@pass/word@host/db", "raw@pass/word", "[S password removed]"},
		{"redis://:tiny1@host", "AUTH tiny1", "AUTH [S password removed]"},
		{"postgres://postgres:postgres@localhost/db", "start postgres", "start postgres"},
		{"postgres://app:secret@localhost/db", "a secret", "a secret"},
		{"app:sunflower@tcp(db:3306)/shop", "sunflower", "[S password removed]"},
		{"jdbc:oracle:thin:scott/sunflower@db:1521/x", "sunflower", "[S password removed]"},
		{"https://q7Zp2Lm9Xw4Rt8@git.example.com/a", "q7Zp2Lm9Xw4Rt8", "[S key removed]"},
		{"https://api.example.com/v1?user=ada&api_key=dummy%2Bvalue", "ada dummy+value", "ada [S key 2 removed]"},
		{"Server=db;User Id=ada;Password=sunflower;", "sunflower", "[S key removed]"},
		{"Authorization: Bearer dummy-value", "dummy-value", "[S key removed]"},
		{`{"options": {"apiKey": "dummy-value", "model": "small-model"}}`, "dummy-value small-model", "[S key removed] small-model"},
	} {
		assert.Equal(t, row.want, shown(secretsOfNamed("S", row.value), row.text), row.value)
	}
}
