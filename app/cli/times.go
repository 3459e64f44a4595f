package cli

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/db/model"
)

func localTime(t model.Time) string { return t.Time().Local().Format("2006-01-02 15:04 MST") }

var storedTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]{12}Z`) })

// withLocalTimes rewrites the instants in one of the app's sentences.
func withLocalTimes(text string) string {
	return storedTime().ReplaceAllStringFunc(text, func(t string) string { return localTime(model.Time(t)) })
}

// shortDuration is 4h, not 4h0m0s.
func shortDuration(d time.Duration) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}
