package forge

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors/ansi"
)

// Check is a check run or a commit status.
type Check struct {
	Name, URL string
	// Conclusion is GitHub's word for how it ended, such as success or failure, and "" until it has.
	Conclusion string
	Ended      time.Time
	// Summary is what it says of itself.
	Summary string
	// job is its id at GitHub Actions, which has a log for it.
	job int64
}

// Failed reports whether it has found a fault. One that was cancelled, or waits for someone's consent, has not.
func (c Check) Failed() bool {
	return c.Conclusion == "failure" || c.Conclusion == "error" || c.Conclusion == "timed_out"
}

// Passed reports whether it has ended and stands in nobody's way.
func (c Check) Passed() bool {
	return c.Conclusion == "success" || c.Conclusion == "neutral" || c.Conclusion == "skipped"
}

type checkRun struct {
	ID               int64
	Name, Conclusion string
	URL              string    `json:"html_url"`
	CompletedAt      time.Time `json:"completed_at"`
	Output           struct{ Title, Summary, Text string }
	App              struct{ Slug string }
}

type checkRuns struct {
	Runs []checkRun `json:"check_runs"`
}

type status struct {
	Context, State, Description string
	URL                         string    `json:"target_url"`
	UpdatedAt                   time.Time `json:"updated_at"`
}

// Checks returns the latest of each on a commit or a branch.
func (c *Client) Checks(ctx context.Context, repo Repository, ref string) (checks []Check, err error) {
	commit := "commits/" + url.QueryEscape(ref)
	runs, err := listIn(ctx, c, repo, commit+"/check-runs", func(page checkRuns) []checkRun { return page.Runs })
	// A fine-grained token may read one kind and not the other.
	if err != nil && !IsRefusal(err) {
		return nil, err
	}
	for _, run := range runs {
		check := Check{Name: run.Name, URL: run.URL, Conclusion: run.Conclusion, Ended: run.CompletedAt}
		check.Summary = strings.TrimSpace(run.Output.Title + "\n" + run.Output.Summary + "\n" + run.Output.Text)
		if run.App.Slug == "github-actions" {
			check.job = run.ID
		}
		checks = append(checks, check)
	}
	statuses, failure := listIn(ctx, c, repo, commit+"/status", func(page struct{ Statuses []status }) []status { return page.Statuses })
	if failure != nil && (err != nil || !IsRefusal(failure)) {
		return nil, failure
	}
	for _, s := range statuses {
		check := Check{Name: s.Context, URL: s.URL, Summary: s.Description}
		if s.State != "pending" {
			check.Conclusion, check.Ended = s.State, s.UpdatedAt
		}
		checks = append(checks, check)
	}
	return checks, nil
}

// Log returns the output of a check up to its last error, or its summary if GitHub has no log of it.
func (c *Client) Log(ctx context.Context, repo Repository, check Check) (string, error) {
	if check.job == 0 {
		return check.Summary, nil
	}
	got, err := c.request(ctx, repo.Host, repo.path("actions/jobs/"+strconv.FormatInt(check.job, 10)+"/logs"), nil, c.rawOutputFlags(ctx)...)
	if IsRefusal(err) {
		return check.Summary, nil
	}
	log := timestamp().ReplaceAllString(ansi.Strip(strings.ToValidUTF8(string(got.body), "\uFFFD")), "")
	// What follows is the job's clean-up.
	if at := strings.LastIndex(log, "##[error]"); at >= 0 {
		line, _, _ := strings.Cut(log[at:], "\n")
		log = log[:at] + line
	}
	return cmp.Or(strings.TrimSpace(log), check.Summary), err
}

var timestamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z ?`) })

// rawOutputFlags lets a newer gh print a log with colours in it, which it otherwise refuses.
func (c *Client) rawOutputFlags(ctx context.Context) []string {
	const flag = "--allow-escape-sequences"
	if strings.Contains(c.ask(ctx, "gh", "api", "--help"), flag) {
		return []string{flag}
	}
	return nil
}
