package sessions

import (
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// The most bytes that a prompt has of one comment, and of a section of them.
const (
	maxComment  = 32 << 10
	maxComments = 128 << 10
	maxQuote    = 4 << 10
)

// comments adds a section with as many as fit, in their order. The person's get room first, and then the newest.
func (p *page) comments(heading string, comments []model.Comment) {
	if len(comments) == 0 {
		return
	}
	texts, room, left := make([]string, len(comments)), maxComments, len(comments)
	for _, byPerson := range []bool{true, false} {
		for i, comment := range slices.Backward(comments) {
			if (comment.Author == model.User) != byPerson {
				continue
			}
			text := commentText(comment)
			if len(text) > room {
				break
			}
			texts[i] = text
			room -= len(text)
			left--
		}
	}
	p.add("## %s", heading)
	p.leftOut("Comments", left)
	for _, text := range texts {
		p.addIf("", text)
	}
}

// LiveComments returns the first of some comments as they go to a live run, as many as one message has room for.
func LiveComments(comments []model.Comment) (live []connectors.Comment) {
	texts := make([]string, len(comments))
	for i, comment := range comments {
		texts[i] = commentText(comment)
	}
	for i, text := range fitting(texts, maxComments) {
		live = append(live, connectors.Comment{ID: comments[i].ID, Body: comments[i].Body, Prompt: text, Now: comments[i].Now})
	}
	return live
}

func commentText(comment model.Comment) string {
	from, body := "From "+speaker(comment.Author, comment.AuthorName), excerpt(comment.Body, maxComment)
	lines := strings.TrimRight(comment.Quote, "\r\n")
	if !strings.Contains(lines, "\n") {
		return from + placeOf(comment) + ":\n" + body
	}
	// On one line the agent could not find them.
	comment.Quote = ""
	return from + placeOf(comment) + ", which read:\n\n" + block(clip(lines, maxQuote)) + "\n\n" + body
}
