package gemini

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/agentco/agentco/connectors/acp"
)

// backgroundCommands are those that Gemini CLI has moved to the background, by their
// process id. It names that id in the call's result, and says nothing when the process ends.
type backgroundCommands map[int]string

var movedToBackground = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"Command (?:moved to background \(|is running in background\. )PID: (\d+)`)
})

func (b *backgroundCommands) watch(u acp.Update) {
	match := movedToBackground().FindSubmatch(u.Content)
	if match == nil {
		return
	}
	if *b == nil {
		*b = backgroundCommands{}
	}
	pid, _ := strconv.Atoi(string(match[1]))
	(*b)[pid] = cmp.Or(u.Title, "process "+string(match[1]))
}

// check returns the commands that still run, and those that have ended since the last check.
func (b *backgroundCommands) check(running func(pid int) bool) (open, ended []string) {
	for _, pid := range slices.Sorted(maps.Keys(*b)) {
		if running(pid) {
			open = append(open, (*b)[pid])
			continue
		}
		ended = append(ended, (*b)[pid])
		delete(*b, pid)
	}
	return open, ended
}
