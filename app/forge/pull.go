package forge

import (
	"context"
	"net/http"
	"net/url"
	"slices"
)

// Pull is a pull request.
type Pull struct {
	Number      int
	URL         string `json:"html_url"`
	Title, Body string
	User        User
	// State is open or closed.
	State    string
	Draft    bool
	MergedAt string `json:"merged_at"`
	// MergeCommit is a trial's until it is merged.
	MergeCommit string `json:"merge_commit_sha"`
	// Mergeable is false for a conflict, and nil until GitHub has worked that out.
	Mergeable  *bool
	Head, Base struct{ Ref, SHA string }
}

// Pull returns a pull request as it is now.
func (c *Client) Pull(ctx context.Context, pull Item) (Pull, error) {
	return get[Pull](ctx, c, pull.Repository, pull.below("pulls", ""))
}

// Proposal asks for a branch of one repository to be merged into a branch of another, or of the same.
type Proposal struct {
	From, Into   Repository
	Branch, Base string
	// Commit is where Branch is.
	Commit      string
	Title, Body string
	Draft       bool
}

func (p Proposal) head() string { return p.From.Owner + ":" + p.Branch }

// CompareURL is the page on which a person can open it.
func (p Proposal) CompareURL() string {
	return (&url.URL{Scheme: "https", Host: p.Into.Host, Path: p.Into.FullName() + "/compare/" + p.Base + "..." + p.head(), RawQuery: "expand=1"}).String()
}

// Open opens a pull request, unless the branch has one that is open, or that has merged this very commit. So it can be repeated.
func (c *Client) Open(ctx context.Context, p Proposal) (_ Pull, err error) {
	for _, repo := range []*Repository{&p.From, &p.Into} {
		if *repo, err = c.renamed(ctx, *repo); err != nil {
			return Pull{}, err
		}
	}
	if found, err := c.find(ctx, p); found.Number != 0 || err != nil {
		return found, err
	}
	input := map[string]any{"title": p.Title, "body": p.Body, "head": p.head(), "base": p.Base, "draft": p.Draft}
	if !p.From.Is(p.Into) && p.From.Owner == p.Into.Owner {
		input["head_repo"] = p.From.Name
	}
	opened, err := send[Pull](ctx, c, http.MethodPost, p.Into, "pulls", input)
	if IsRefusal(err) {
		// A request of an app that has since died may just have come through.
		if found, _ := c.find(ctx, p); found.Number != 0 {
			return found, nil
		}
	}
	return opened, err
}

func (c *Client) find(ctx context.Context, p Proposal) (Pull, error) {
	all, err := list[Pull](ctx, c, p.Into, "pulls?state=all&head="+url.QueryEscape(p.head()))
	i := slices.IndexFunc(all, func(pull Pull) bool {
		return pull.Head.Ref == p.Branch && (pull.State == "open" || pull.MergedAt != "" && pull.Head.SHA == p.Commit)
	})
	if i < 0 {
		return Pull{}, err
	}
	return all[i], nil
}

// Describe replaces the title and the body of a pull request.
func (c *Client) Describe(ctx context.Context, pull Item, title, body string) (Pull, error) {
	return send[Pull](ctx, c, http.MethodPatch, pull.Repository, pull.below("pulls", ""), map[string]string{"title": title, "body": body})
}
