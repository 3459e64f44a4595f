package forge

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Repository is one on GitHub, or on a GitHub Enterprise host.
type Repository struct{ Host, Owner, Name string }

// FullName is the owner and the name.
func (r Repository) FullName() string { return r.Owner + "/" + r.Name }

func (r Repository) String() string { return r.Host + "/" + r.FullName() }

// Is reports whether two are the same. GitHub takes no notice of case.
func (r Repository) Is(other Repository) bool { return strings.EqualFold(r.String(), other.String()) }

func (r Repository) path(below string) string {
	return strings.TrimSuffix("repos/"+r.FullName()+"/"+below, "/")
}

var (
	scpAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[^@/]+@)?([^:/]+):([^/].*)$`) })
	hostName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*$`) })
	// A name of dots alone would lead out of its path.
	repositoryPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/?([\w-][\w.-]*)/(\.*[\w-][\w.-]*?)(?:\.git)?/?$`)
	})
	itemAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(https?://[^/\s]+/[^/\s]+/[^/\s]+)/(issues|pull)/(\d{1,9})/?(?:[?#]\S*)?$`)
	})
)

// parse reads an address of a repository on any host. ssh is set if the host may be an alias.
func parse(address string) (repo Repository, ssh, ok bool) {
	var path string
	if match := scpAddress().FindStringSubmatch(address); match != nil {
		repo.Host, path, ssh = match[1], match[2], true
	} else if parsed, err := url.Parse(address); err == nil {
		repo.Host, path, ssh = parsed.Hostname(), parsed.Path, strings.Contains(parsed.Scheme, "ssh")
	}
	match := repositoryPath().FindStringSubmatch(path)
	if match == nil || !hostName().MatchString(repo.Host) {
		return Repository{}, false, false
	}
	return Repository{usualName(repo.Host), match[1], match[2]}, ssh, true
}

func usualName(host string) string {
	if host = strings.ToLower(host); strings.HasSuffix(host, ".github.com") {
		return "github.com"
	}
	return host
}

// Identify returns the repository of the first of some remote's addresses that is GitHub's.
func (c *Client) Identify(ctx context.Context, addresses ...string) (Repository, bool) {
	for _, address := range addresses {
		repo, ssh, ok := parse(address)
		if ok && c.Knows(ctx, repo.Host) {
			return repo, true
		}
		if ssh {
			if repo.Host = c.behindAlias(ctx, repo.Host); repo.Host != "" && c.Knows(ctx, repo.Host) {
				return repo, true
			}
		}
	}
	return Repository{}, false
}

// Knows reports whether a host is GitHub, or one that gh has been given. No other is asked anything, since gh would send it an enterprise token.
func (c *Client) Knows(ctx context.Context, host string) bool {
	// gh has github.localhost for GitHub's own developers, and speaks plain HTTP to it.
	if host == "github.com" || host == "github.localhost" || slices.ContainsFunc(c.Env(), func(entry string) bool { return strings.EqualFold(entry, "GH_HOST="+host) }) {
		return true
	}
	return c.ask(ctx, "gh", "config", "get", "user", "--host="+host) != ""
}

// behindAlias returns the host that ssh's configuration has for a name. That makes no connection.
func (c *Client) behindAlias(ctx context.Context, alias string) string {
	for line := range strings.Lines(c.ask(ctx, "ssh", "-G", alias)) {
		if host, found := strings.CutPrefix(strings.TrimSpace(line), "hostname "); found && hostName().MatchString(host) {
			return usualName(host)
		}
	}
	return ""
}

// ask returns what a program prints, or "" if it fails.
func (c *Client) ask(ctx context.Context, program string, args ...string) string {
	cmd, err := c.command(ctx, program, args...)
	if err != nil {
		return ""
	}
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// Item is an issue or a pull request.
type Item struct {
	Repository
	Number int
}

func (i Item) below(collection, rest string) string {
	return strings.TrimSuffix(collection+"/"+strconv.Itoa(i.Number)+"/"+rest, "/")
}

// ParseIssue reads the address of an issue's page, on any host.
func ParseIssue(address string) (Item, bool) { return parseItem(address, "issues") }

// ParsePull reads that of a pull request's.
func ParsePull(address string) (Item, bool) { return parseItem(address, "pull") }

func parseItem(address, kind string) (Item, bool) {
	match := itemAddress().FindStringSubmatch(strings.TrimSpace(address))
	if match == nil || match[2] != kind {
		return Item{}, false
	}
	repo, _, ok := parse(match[1])
	number, _ := strconv.Atoi(match[3])
	return Item{repo, number}, ok
}

// Reach fails if a repository cannot be read, as when the login has expired.
func (c *Client) Reach(ctx context.Context, repo Repository) error {
	_, err := get[struct{}](ctx, c, repo, "")
	return err
}

// renamed returns a repository by the name that it has now. A remote can have an old one, which GitHub redirects in a path, and not in a branch's name.
func (c *Client) renamed(ctx context.Context, repo Repository) (Repository, error) {
	now, err := get[struct {
		FullName string `json:"full_name"`
	}](ctx, c, repo, "")
	if match := repositoryPath().FindStringSubmatch(now.FullName); match != nil {
		repo.Owner, repo.Name = match[1], match[2]
	}
	return repo, err
}

// User is who wrote something. One whose account is gone has no Login.
type User struct{ Login, Type string }

// IsBot reports whether it is an app.
func (u User) IsBot() bool { return u.Type == "Bot" }

// CanWrite reports whether someone has write access to a repository. GitHub tells that only to those who have it
// themselves. For the others it holds of the owner alone, since a "member" or a "collaborator" may only be able to read.
func (c *Client) CanWrite(ctx context.Context, repo Repository, who User) (bool, error) {
	if who.Login == "" || who.IsBot() {
		return false, nil
	}
	access, err := get[struct{ Permission string }](ctx, c, repo, "collaborators/"+url.PathEscape(who.Login)+"/permission")
	if IsRefusal(err) {
		return strings.EqualFold(who.Login, repo.Owner), nil
	}
	return access.Permission == "write" || access.Permission == "admin", err
}
