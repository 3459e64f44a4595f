//go:build unix

package github_test

import (
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/fakegithub"
	"github.com/agentco/agentco/tests/harness"
)

func TestAnExpiredLoginIsOneInboxItemAndAllGoesOnWhenItIsRenewed(t *testing.T) {
	m := newTeam(t)
	first, pull := m.opened("touch new")
	agent := m.Script(`touch "$AGENTCO_TASK_ID"`)
	waiting := []model.Task{m.rests(m.Assign(agent), 1, model.TaskInReview), m.rests(m.Assign(agent), 1, model.TaskInReview)}
	m.github.SignIn("expired")
	m.configure(fields{"issueLabel": "agent"})
	for _, task := range waiting {
		m.accept(task)
	}
	pull.Merge()
	m.awaitRequests("401 GET api.", 6)
	inbox := m.inbox()
	require.Len(t, inbox.Approvals, 1)
	assert.Contains(t, inbox.Approvals[0].Body, "gh auth login --hostname github.localhost")
	assert.Empty(t, append(inbox.ToReview, inbox.Blocked...))

	m.github.SignIn(fakegithub.Token)
	m.asked(0)
	for _, task := range waiting {
		m.delivered(task, 1)
	}
	m.until(first, "to be done", func(task model.Task) bool { return task.Status == model.TaskDone })
	assert.Len(t, harness.List[model.Approval](m, m.Path("approvals")), 1)
}

func TestAnOutagePassesByItselfAndOnlyALongOneIsTold(t *testing.T) {
	m := newTeam(t, "AGENTCO_OUTAGE_PAUSE=5ms")
	task, pull := m.opened("touch new")
	m.github.Intercept(failsWith(http.StatusBadGateway))
	assert.Equal(t, "github.localhost has been unavailable for a long time", m.asked(1)[0].Title)
	assert.Greater(t, len(m.github.Requests("502 GET")), model.TriesBeforeTelling)
	pull.Merge()
	m.github.Intercept(nil)
	m.until(task, "to be done", func(task model.Task) bool { return task.Status == model.TaskDone })
	m.asked(0)
}

func TestNothingIsAskedDuringARateLimit(t *testing.T) {
	for name, refuse := range map[string]func(http.Header, time.Time){
		"primary": func(header http.Header, until time.Time) {
			header.Set("X-Ratelimit-Remaining", "0")
			header.Set("X-Ratelimit-Reset", strconv.FormatInt(until.Unix(), 10))
		},
		"secondary": func(header http.Header, _ time.Time) { header.Set("Retry-After", "2") },
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			task, pull := m.opened("touch new")
			var until atomic.Pointer[time.Time]
			m.github.Intercept(func(w http.ResponseWriter, r *http.Request, _ func(http.ResponseWriter)) bool {
				if !strings.HasPrefix(r.Host, "api.") {
					return false
				}
				until.CompareAndSwap(nil, new(time.Now().Add(2*time.Second)))
				if time.Now().After(*until.Load()) {
					return false
				}
				refuse(w.Header(), *until.Load())
				fakegithub.Refuse(w, http.StatusForbidden, "API rate limit exceeded")
				return true
			})
			harness.Until(t, "the limit", func() bool { return len(m.github.Requests("403 ")) > 0 })
			pull.Merge()
			m.until(task, "to be done", func(task model.Task) bool { return task.Status == model.TaskDone })
			assert.Len(t, m.github.Requests("403 "), 1)
			assert.Empty(t, m.pending())
		})
	}
}

// refuses answers the requests whose path has a text with a status.
func (m *team) refuses(path string, status int, header http.Header) {
	m.github.Intercept(func(w http.ResponseWriter, r *http.Request, _ func(http.ResponseWriter)) bool {
		if !strings.Contains(r.URL.Path, path) {
			return false
		}
		maps.Copy(w.Header(), header)
		fakegithub.Refuse(w, status, "Not this one")
		return true
	})
}

func TestAPullRequestThatFailsWhileItsHostWorksComesToTheInboxItself(t *testing.T) {
	for status, header := range map[int]http.Header{
		http.StatusForbidden:  {"X-Github-Sso": {"required; url=https://github.localhost/orgs/acme/sso"}},
		http.StatusBadGateway: nil,
	} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			m := newTeam(t, "AGENTCO_OUTAGE_PAUSE=5ms")
			task, _ := m.opened("touch new")
			m.configure(fields{"issueLabel": "agent"})
			m.refuses("/pulls/1", status, header)
			task = m.until(task, "to need the person", func(task model.Task) bool { return task.PullRequest.NeedsYou })
			assert.Contains(t, task.PullRequest.Problem, "Not this one")
			assert.Empty(t, harness.List[model.Approval](m, m.Path("approvals")))
			m.github.Intercept(nil)
			m.until(task, "to wait for GitHub again", model.Task.AwaitsGitHub)
		})
	}
}

func TestAnOutageOfGitAloneIsOneInboxItem(t *testing.T) {
	m := newTeam(t, "AGENTCO_OUTAGE_PAUSE=5ms")
	task := m.rests(m.Assign(m.byTurns("touch new")), 1, model.TaskInReview)
	m.configure(fields{"issueLabel": "agent"})
	m.refuses("app.git/", http.StatusServiceUnavailable, nil)
	m.accept(task)
	told := m.asked(1)[0]
	m.awaitRequests("/issues?", 3)
	assert.Equal(t, told.ID, m.asked(1)[0].ID)
	m.github.Intercept(nil)
	m.delivered(task, 1)
	assert.Empty(t, m.pending())
}
