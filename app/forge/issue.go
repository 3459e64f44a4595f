package forge

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Issue is an issue.
type Issue struct {
	// ID stays when its repository is renamed.
	ID          int64
	Number      int
	URL         string `json:"html_url"`
	Title, Body string
	User        User
	// Pull is set if it is a pull request, which GitHub counts as an issue.
	Pull *struct{} `json:"pull_request"`
}

// Key tells an issue on a host from every other.
func (i Issue) Key(host string) string { return host + " " + strconv.FormatInt(i.ID, 10) }

// Issue returns one issue.
func (c *Client) Issue(ctx context.Context, issue Item) (Issue, error) {
	return get[Issue](ctx, c, issue.Repository, issue.below("issues", ""))
}

// Labelled returns the open issues that have a label, oldest first.
func (c *Client) Labelled(ctx context.Context, repo Repository, label string) ([]Issue, error) {
	issues, err := list[Issue](ctx, c, repo, "issues?state=open&sort=created&direction=asc&labels="+url.QueryEscape(label))
	return slices.DeleteFunc(issues, func(issue Issue) bool { return issue.Pull != nil }), err
}

// Labeller returns who last put a label on an issue, or nobody if GitHub does not say.
func (c *Client) Labeller(ctx context.Context, issue Item, label string) (who User, err error) {
	events, err := list[struct {
		Event string
		Actor User
		Label struct{ Name string }
	}](ctx, c, issue.Repository, issue.below("issues", "events"))
	for _, event := range events {
		if event.Event == "labeled" && strings.EqualFold(event.Label.Name, label) {
			who = event.Actor
		}
	}
	return who, err
}
