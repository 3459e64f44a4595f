package sessions

import (
	"slices"

	"github.com/agentco/agentco/db/model"
)

// The most bytes that a prompt has of one comment, and of a section of them.
const (
	maxComment  = 32 << 10
	maxComments = 128 << 10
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
			text := "From " + speaker(comment.Author, comment.AuthorName) + placeOf(comment) + ":\n" + excerpt(comment.Body, maxComment)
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
