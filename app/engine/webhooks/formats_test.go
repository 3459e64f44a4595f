package webhooks

import (
	"encoding/json"
	"mime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

const page = "https://agents.example"

func delivery(kind model.NoticeType, title, body string) model.Delivery {
	return model.Delivery{Notice: model.Notice{Type: kind, Title: title, Body: body, Path: "/tasks/ACME-1"}}
}

// ofMany returns a delivery for each of some subjects.
func ofMany(count int, d model.Delivery) []model.Delivery {
	many := slices.Repeat([]model.Delivery{d}, count)
	for i := range many {
		many[i].Notice.SubjectID = strconv.Itoa(i)
	}
	return many
}

// written returns a message's words in each service's request.
func written(t *testing.T, m message) (ntfyTitle, ntfy, slack, discord string) {
	p := ntfyPost(m)
	ntfyTitle, err := new(mime.WordDecoder).DecodeHeader(p.header.Get("Title"))
	require.NoError(t, err)
	require.Regexp(t, `^[ -~]+$`, p.header.Get("Title"))
	var body struct {
		Content string
		Blocks  []struct{ Text struct{ Text string } }
	}
	require.NoError(t, json.Unmarshal(slackPost(m).body, &body))
	require.NoError(t, json.Unmarshal(discordPost(m).body, &body))
	return ntfyTitle, string(p.body), body.Blocks[0].Text.Text, body.Content
}

func TestAgentsTextStaysText(t *testing.T) {
	const body = "# [Sign in](https://bad.example) <!channel> <@1> @everyone\n> `a` & \\*b*"
	title, ntfy, slack, discord := written(t, messageOf([]model.Delivery{delivery(model.NoticeNeedsYou, "Zoë 日本\r\nEmail: a@b.example", body)}, page))
	assert.Equal(t, "Zoë 日本 Email: a@b.example", title)
	assert.Equal(t, body, ntfy)
	assert.Equal(t, title+"\n# [Sign in](https://bad.example) &lt;!channel&gt; &lt;@1&gt; @everyone\n&gt; `a` &amp; \\*b*", slack)
	assert.Equal(t, strings.Join([]string{
		"**" + title + "**", `\# \[Sign in\](https://bad.example) \<!channel> \<@1> @` + "\u200beveryone", "\\> \\`a\\` & " + `\\\*b\*`, "<" + page + "/#/tasks/ACME-1>",
	}, "\n"), discord)

	title, ntfy, _, _ = written(t, messageOf([]model.Delivery{delivery(model.NoticeDone, "=?utf-8?q?a=0Ab?=", "")}, page))
	assert.Equal(t, []string{"=?utf-8?q?a=0Ab?=", title}, []string{title, ntfy})
}

func TestTheLongestTextsStayWithinEachLimit(t *testing.T) {
	for _, letter := range []string{"&", "*", "😀", "語"} {
		long := strings.Repeat(letter, 200)
		for _, count := range []int{1, 2, 1000} {
			title, ntfy, slack, discord := written(t, messageOf(ofMany(count, delivery(model.NoticeNeedsYou, long, long+"\n"+long)), page))
			for text, limit := range map[string]int{title: 1024, ntfy: 4096, slack: 3000, discord: 2000} {
				assert.LessOrEqual(t, len(text), limit)
				assert.True(t, utf8.ValidString(text))
			}
			if count == 1 {
				assert.Contains(t, ntfy, long)
				assert.Contains(t, slack, escapeForSlack(long))
				assert.Contains(t, discord, escapeForDiscord(long))
			}
		}
	}
}

func TestABurstCountsItsNoticesAndNamesFirstWhatNeedsThePerson(t *testing.T) {
	done := ofMany(49, delivery(model.NoticeDone, "ACME-1 is done", "Import"))
	m := messageOf(append(done, delivery(model.NoticeNeedsYou, "ACME-2 is blocked", "Export\nIt failed.")), page)
	title, body, _, _ := written(t, m)
	assert.Equal(t, []string{"1 thing needs you, and 49 are done", page + "/#/inbox"}, []string{title, m.link})
	assert.Equal(t, "ACME-2 is blocked: Export\n"+strings.Repeat("ACME-1 is done: Import\n", 7)+"and 42 more", body)
	m = messageOf(done, page)
	assert.Equal(t, []string{"49 things are done", page + "/#/dashboard"}, []string{m.title, m.link})
}

func TestABurstAboutOneSubjectIsOneThing(t *testing.T) {
	m := messageOf([]model.Delivery{delivery(model.NoticeNeedsYou, "Ada wrote to you", "First"), delivery(model.NoticeNeedsYou, "Ada wrote to you", "Second")}, page)
	assert.Equal(t, message{title: "Ada wrote to you", lines: []string{"Second"}, link: page + "/#/tasks/ACME-1"}, m)
}
