package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// On macOS, the library Fence makes the profile: it denies everything but what programs need
// of the system. Fence lets every file be read and knows no port of ours, so the rules here follow
// its own. Of two rules in a profile the later counts.
//
// This file has no system calls, so that its tests run on any system.

// peoplesFolders are where macOS keeps what is not the system's.
var peoplesFolders = []string{"/Users", "/Volumes", "/private/tmp", "/private/var/tmp", "/private/var/folders", "/private/var/root"}

// profileIn takes the profile out of the command line that Fence has made.
func profileIn(wrapped string) (string, error) {
	words, err := shellquote.Split(wrapped)
	if err != nil {
		return "", err
	}
	i := slices.Index(words, "sandbox-exec")
	if i < 0 || len(words) < i+3 || words[i+1] != "-p" {
		return "", errors.New("the sandbox's library made no profile")
	}
	return words[i+2], nil
}

// seatbeltRules returns the rules for the mounts, and for the ports on loopback that the command may connect to.
func seatbeltRules(mounts []Mount, ports []int) string {
	var rules strings.Builder
	rule := func(verdict, operations, filter, path string) {
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path)
		fmt.Fprintf(&rules, "(%s %s (%s \"%s\"))\n", verdict, operations, filter, quoted)
	}
	const all, writes = "file-read* file-write* file-write-unlink", "file-write* file-write-unlink"
	for _, folder := range peoplesFolders {
		rule("deny", all, "subpath", folder)
	}
	// Shells write to /dev/stdout and to ">(command)" through these, which only copy a descriptor that is open.
	rule("allow", "file-write-data", "subpath", "/dev/fd")
	// A Private folder stands in for one of the person's, which is hidden before anything in it is shown.
	var shown []Mount
	for _, mount := range mounts {
		if mount.Access == Private {
			rule("deny", all, "subpath", mount.Path)
		}
		if mount.Access != Link {
			mount.Path = cmp.Or(mount.Source, mount.Path)
		}
		shown = append(shown, mount)
	}
	slices.SortStableFunc(shown, func(a, b Mount) int { return strings.Compare(a.Path, b.Path) })
	var ancestors []string
	for _, mount := range shown {
		switch mount.Access {
		case Read:
			rule("allow", "file-read*", "subpath", mount.Path)
			rule("deny", writes, "subpath", mount.Path)
		case Write, Private:
			rule("allow", all, "subpath", mount.Path)
			rule("allow", "network-bind network-inbound network-outbound", "subpath", mount.Path)
		case Hidden:
			rule("deny", all, "subpath", mount.Path)
		case Link:
			rule("allow", "file-read*", "literal", mount.Path)
		}
		for dir := filepath.Dir(mount.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			ancestors = append(ancestors, dir)
		}
	}
	// A path can be followed only through folders that may be looked at. Moving one would take a mount out of its rule.
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(ancestors))) {
		rule("allow", "file-read-metadata", "literal", dir)
		rule("deny", "file-write-unlink", "literal", dir)
	}
	for _, port := range ports {
		rule("allow", "network-outbound", "remote ip", fmt.Sprintf("localhost:%d", port))
	}
	return rules.String()
}

// redirect does for Seatbelt what mounts do on Linux. It links what is shown in a Private
// folder into that folder's place on disk, and returns the variables with their paths changed to it.
func (p *privateFolders) redirect(env []string) ([]string, error) {
	for _, mount := range p.mounts {
		link := p.onDisk(mount.Path)
		if link == "" || mount.Access == Hidden {
			continue
		}
		target := cmp.Or(mount.Source, mount.Path)
		if mount.Access == Link {
			target = mount.Path
		}
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return nil, err
		}
		if err := os.Symlink(target, link); err != nil {
			return nil, err
		}
	}
	env = slices.Clone(env)
	for i, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		// What is in the folder tells whether the folder itself is private.
		if inside := p.onDisk(filepath.Join(value, "x")); inside != "" && !strings.Contains(value, ":") {
			env[i] = name + "=" + filepath.Dir(inside)
		}
	}
	return env, nil
}
