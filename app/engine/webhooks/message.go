package webhooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

const (
	// longestTitle and longestLine are in characters.
	longestTitle, longestLine = 120, 300
	// mostLines is how many notices of a burst are named.
	mostLines = 8
)

// message is what a person is told of some notices. Its title and lines are plain text, with no control character.
type message struct {
	title string
	lines []string
	link  string
	// isBurst is set if each line is a notice.
	isBurst bool
}

// linkTo returns the address of a path of the page. It holds no token: the browser that opens it has its own.
func linkTo(pageURL, path string) string { return pageURL + "/#" + cmp.Or(path, "/inbox") }

// latestOfEach leaves one notice for each subject, so that five messages from one agent count as one thing, as in the inbox.
func latestOfEach(deliveries []model.Delivery) (latest []model.Delivery) {
	for _, d := range deliveries {
		latest = slices.DeleteFunc(latest, func(earlier model.Delivery) bool { return earlier.Notice.SubjectID == d.Notice.SubjectID })
		latest = append(latest, d)
	}
	return latest
}

func messageOf(deliveries []model.Delivery, pageURL string) message {
	deliveries = latestOfEach(deliveries)
	if len(deliveries) == 1 {
		notice := deliveries[0].Notice
		m := message{title: model.OneLine(notice.Title, longestTitle), link: linkTo(pageURL, notice.Path)}
		for line := range strings.Lines(notice.Body) {
			m.lines = append(m.lines, model.OneLine(line, longestLine))
		}
		return m
	}
	var needed, done []string
	for _, d := range deliveries {
		about, _, _ := strings.Cut(d.Notice.Body, "\n")
		line := model.OneLine(strings.TrimSuffix(d.Notice.Title+": "+about, ": "), longestLine)
		if d.Notice.Type == model.NoticeNeedsYou {
			needed = append(needed, line)
		} else {
			done = append(done, line)
		}
	}
	path := "/inbox"
	if len(needed) == 0 {
		path = "/dashboard"
	}
	return message{title: burstTitle(len(needed), len(done)), lines: slices.Concat(needed, done), link: linkTo(pageURL, path), isBurst: true}
}

func burstTitle(needed, done int) string {
	if needed == 0 {
		return fmt.Sprintf("%d things are done", done)
	}
	title := fmt.Sprintf("%d things need you", needed)
	if needed == 1 {
		title = "1 thing needs you"
	}
	switch done {
	case 0:
		return title
	case 1:
		return title + ", and 1 is done"
	}
	return fmt.Sprintf("%s, and %d are done", title, done)
}

// body returns as many whole lines as fit in some bytes once they are escaped. A byte is
// at most a character however a service counts those. A burst says how many are left out.
func (m message) body(room int, escape func(string) string) string {
	var lines []string
	for _, line := range m.lines[:min(len(m.lines), mostLines)] {
		lines = append(lines, escape(line))
	}
	for ; len(lines) > 0; lines = lines[:len(lines)-1] {
		text := strings.Join(lines, "\n")
		if left := len(m.lines) - len(lines); m.isBurst && left > 0 {
			text += fmt.Sprintf("\nand %d more", left)
		}
		if len(text) <= room {
			return text
		}
	}
	return ""
}
