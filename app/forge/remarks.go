package forge

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The states of a review.
const (
	Approved         = "APPROVED"
	ChangesRequested = "CHANGES_REQUESTED"
	Commented        = "COMMENTED"
	Dismissed        = "DISMISSED"
)

// Remark is a review, a comment on lines of the diff, or one in the conversation.
type Remark struct {
	// Key tells it from every other of its repository.
	Key  string
	User User
	Body string
	// State is that of the review that it is or is a part of, and "" in the conversation.
	State string
	// Path is set for one on a file. Line is 0 for the whole file, and Quote has the lines up to EndLine.
	Path          string
	Line, EndLine int
	Quote         string
}

type comment struct {
	ID                int64
	User              User
	Body, State, Path string
	ReviewID          int64  `json:"pull_request_review_id"`
	Line              int    `json:"original_line"`
	StartLine         int    `json:"original_start_line"`
	Side              string `json:"side"`
	Hunk              string `json:"diff_hunk"`
}

// Remarks returns the reviews of a pull request, each followed by its comments, and then its conversation.
func (c *Client) Remarks(ctx context.Context, pull Item) (remarks []Remark, err error) {
	reviews, err := list[comment](ctx, c, pull.Repository, pull.below("pulls", "reviews"))
	if err != nil {
		return nil, err
	}
	onLines, err := list[comment](ctx, c, pull.Repository, pull.below("pulls", "comments"))
	if err != nil {
		return nil, err
	}
	// The person's own login also sees the review that they have yet to submit.
	reviews = slices.DeleteFunc(reviews, func(review comment) bool { return review.State == "PENDING" })
	for _, review := range reviews {
		remarks = append(remarks, Remark{Key: fmt.Sprint("review ", review.ID), User: review.User, Body: Visible(review.Body), State: review.State})
		for _, on := range onLines {
			if on.ReviewID == review.ID {
				remarks = append(remarks, on.onLines(review.State))
			}
		}
	}
	conversation, err := c.Conversation(ctx, pull)
	return append(remarks, conversation...), err
}

// onLines goes by the lines as the reviewer saw them, since the hunk is of that time and ends with the last of them.
func (c comment) onLines(state string) Remark {
	remark := Remark{Key: fmt.Sprint("line ", c.ID), User: c.User, Body: Visible(c.Body), State: state, Path: c.Path, EndLine: c.Line}
	if c.Line == 0 {
		return remark
	}
	remark.Line = min(cmp.Or(c.StartLine, c.Line), c.Line)
	otherSide := "-"
	if c.Side == "LEFT" {
		otherSide = "+"
	}
	var lines []string
	for _, line := range strings.Split(c.Hunk, "\n")[1:] {
		if line != "" && !strings.HasPrefix(line, otherSide) && !strings.HasPrefix(line, `\`) {
			lines = append(lines, line[1:])
		}
	}
	remark.Quote = strings.Join(lines[max(0, len(lines)-(c.Line-remark.Line+1)):], "\n")
	return remark
}

// Conversation returns the comments below an issue or a pull request, but for those of bots.
func (c *Client) Conversation(ctx context.Context, item Item) (remarks []Remark, err error) {
	comments, err := list[comment](ctx, c, item.Repository, item.below("issues", "comments"))
	for _, one := range comments {
		if !one.User.IsBot() {
			remarks = append(remarks, Remark{Key: fmt.Sprint("comment ", one.ID), User: one.User, Body: Visible(one.Body)})
		}
	}
	return remarks, err
}

// codeOrHidden matches code, or else an HTML comment. One that begins a line and is never closed hides all that follows.
var codeOrHidden = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?sm)(^ {0,3}```.*?^ {0,3}```|`[^`\\n]+`)|<!--.*?-->|^ {0,3}<!--.*")
})

var tagCharacters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\x{E0000}-\x{E007F}]`) })

// Visible returns markdown without what its readers on GitHub cannot see, and so have not vouched for.
func Visible(markdown string) string {
	markdown = tagCharacters().ReplaceAllString(strings.ReplaceAll(markdown, "\r\n", "\n"), "")
	return strings.TrimSpace(codeOrHidden().ReplaceAllString(markdown, "$1"))
}
