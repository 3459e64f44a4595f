package pack

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/db/model"
)

// Fetch returns a zip of a git repository, unless that is larger than maxBytes.
type Fetch func(ctx context.Context, url, ref, folder string, maxBytes int) (zipped []byte, tooLarge bool, err error)

// IsURL reports whether a source has the form of a git URL, also the one of scp.
func IsURL(source string) bool {
	host, _, found := strings.Cut(source, ":")
	return strings.Contains(source, "://") || found && strings.Contains(host, "@") && !strings.ContainsAny(host, `/\`)
}

func (o *opened) fetch(ctx context.Context, fetch Fetch) error {
	address, ref, _ := strings.Cut(o.Source.Source, "#")
	shown := address
	if scheme, _, found := strings.Cut(address, "://"); strings.HasPrefix(address, "-") || found && !slices.Contains([]string{"https", "http", "ssh", "git", "file"}, scheme) {
		return model.ErrorAt("source", "", invalid("%.200q is not a git URL. One starts with https://, ssh://, git://, file:// or user@host:.", address))
	}
	if parsed, err := url.Parse(address); err == nil {
		if _, has := parsed.User.Password(); has {
			return model.ErrorAt("source", "", invalid("The URL has a password in it, which other programs could see. Leave that to git's credential helper."))
		}
		if strings.HasPrefix(parsed.Scheme, "http") {
			ref = o.leavePage(parsed, ref)
			address = parsed.String()
		}
		parsed.User = nil
		shown = parsed.String()
	}
	o.name = strings.TrimSuffix(path.Base(strings.ReplaceAll(address, ":", "/")), ".git")
	wanted := o.Subfolder
	if wanted == "." {
		wanted = ""
	}
	const headers = 10 << 20
	zipped, tooLarge, err := fetch(ctx, address, cmp.Or(o.Ref, ref), wanted, MaxBytes+headers)
	switch {
	case tooLarge:
		return pastLimit(shown)
	case err != nil:
		return model.ErrorAt("source", "", invalid("%s could not be fetched: %s.", shown, strings.TrimSuffix(err.Error(), ".")))
	}
	o.fsys, err = openArchive(shown, bytes.NewReader(zipped), int64(len(zipped)))
	return err
}

// leavePage turns an address that was copied from a browser into the repository's, and returns the ref that it names.
// A folder's page is at /owner/repository/tree/ref/folder and a file's has blob for tree, both after a /-/ on GitLab.
func (o *opened) leavePage(address *url.URL, fragment string) (ref string) {
	// After a query, a fragment is a heading of the page.
	if address.RawQuery == "" {
		ref = fragment
	}
	address.RawQuery = ""
	match := pagePath().FindStringSubmatch(address.Path)
	if match == nil {
		return ref
	}
	address.Path = match[1]
	ref, folder, _ := strings.Cut(match[3], "/")
	// Only the person can tell where a branch with a slash in its name ends.
	if rest, found := strings.CutPrefix(match[3]+"/", o.Ref+"/"); found {
		folder = rest
	}
	if match[2] == "blob" {
		folder = path.Dir(path.Clean(folder))
	}
	o.Subfolder = path.Join(folder, o.Subfolder)
	return ref
}

var pagePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(/[^/]+/.+?)(?:/-)?/(tree|blob)/([^/].*)$`) })
