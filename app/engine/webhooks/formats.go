package webhooks

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/webhook"
)

// The most that each service takes.
const (
	// ntfyBytes is of a message. ntfy makes an attachment of a longer one.
	ntfyBytes = 4095
	// slackCharacters is of the text of one block.
	slackCharacters = 3000
	// discordCharacters is of a message's content.
	discordCharacters = 2000
)

// post is what a request carries.
type post struct {
	header http.Header
	body   []byte
}

type object = map[string]any

func jsonPost(value any) post {
	return post{http.Header{"Content-Type": {"application/json"}}, model.PayloadOf(value)}
}

func textPost(text string) post {
	return post{http.Header{"Content-Type": {"text/plain; charset=utf-8"}}, []byte(text)}
}

// postOf writes an attempt's notices in its webhook's format.
func postOf(attempt webhook.Attempt, pageURL string) post {
	first := attempt.Deliveries[0]
	text := first.Notice.Title + "\n" + first.Notice.Body
	switch attempt.Webhook.Format {
	case model.WebhookNtfy:
		return ntfyPost(messageOf(attempt.Deliveries, pageURL))
	case model.WebhookSlack:
		return slackPost(messageOf(attempt.Deliveries, pageURL))
	case model.WebhookDiscord:
		return discordPost(messageOf(attempt.Deliveries, pageURL))
	case model.WebhookText:
		return textPost(text)
	default:
		return jsonPost(struct {
			model.Notice
			Text string `json:"text"`
			Link string `json:"link"`
		}{first.Notice, escapeForSlack(text), linkTo(cmp.Or(first.PageURL, pageURL), first.Notice.Path)})
	}
}

// ntfyPost is for a topic's own address, which also works below a proxy's path, and with ?auth=.
func ntfyPost(m message) post {
	// ntfy shows "triggered" for an empty message.
	p := textPost(cmp.Or(m.body(ntfyBytes, func(line string) string { return line }), m.title))
	p.header.Set("Title", headerText(m.title))
	p.header.Set("Click", m.link)
	p.header.Set("Markdown", "no")
	return p
}

// headerText encodes a text as RFC 2047 has it, if it is not ASCII or could be taken for an encoded one.
// Package mime would pass the latter on as it is.
func headerText(text string) string {
	if !strings.Contains(text, "=?") && !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return text
	}
	return "=?UTF-8?B?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
}

// escapeForSlack escapes the characters with which Slack's links and mentions are written.
var escapeForSlack = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// slackPost has the words in a block of plain text, in which Slack reads no markup. The field "text" is what a notification shows.
func slackPost(m message) post {
	title := escapeForSlack(m.title) + "\n"
	text := strings.TrimSpace(title + m.body(slackCharacters-len(title), escapeForSlack))
	link := "<" + escapeForSlack(m.link) + "|Open in Agentco>"
	return jsonPost(object{
		"text": text + "\n" + link, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false,
		"blocks": []object{
			{"type": "section", "text": object{"type": "plain_text", "text": text, "emoji": false}},
			{"type": "section", "text": object{"type": "mrkdwn", "text": link, "verbatim": true}},
		},
	})
}

var (
	// discordMarkup matches what starts markdown, a link or a mention anywhere, and a heading, a list or a quote at the start of a line.
	discordMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\*_~`|<\\[\\]]|^[#>-]") })
	// withoutEveryone breaks the two mentions that no backslash escapes, with a space of no width.
	withoutEveryone = strings.NewReplacer("@everyone", "@\u200beveryone", "@here", "@\u200bhere").Replace
)

func escapeForDiscord(line string) string {
	return withoutEveryone(discordMarkup().ReplaceAllString(line, `\$0`))
}

func discordPost(m message) post {
	// suppressEmbeds keeps Discord from fetching and showing the pages that the text names.
	const suppressEmbeds = 1 << 2
	title, link := "**"+escapeForDiscord(m.title)+"**\n", "\n<"+m.link+">"
	text := strings.TrimSpace(title + m.body(discordCharacters-len(title)-len(link), escapeForDiscord))
	return jsonPost(object{"content": text + link, "allowed_mentions": object{"parse": []string{}}, "flags": suppressEmbeds})
}
