package workspace

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
)

var (
	// identityKeys hold for every repository in a sandbox.
	identityKeys = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((user|author|committer)\.(name|email)|init\.defaultbranch|filter\.lfs\..*)$`)
	})
	// behaviourKeys decide how git reads files and makes commits. The others may hold credentials, or start programs that a sandbox lacks.
	behaviourKeys = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(core\.(autocrlf|eol|filemode|ignorecase|symlinks|precomposeunicode|sparsecheckout.*|whitespace|commentchar|excludesfile|attributesfile)` +
			`|(filter|merge|rebase|pull|branch)\..*|commit\.cleanup|remote\..*\.(url|fetch|promisor|partialclonefilter)|submodule\..*\.(url|active))$`)
	})
	// userInAddress matches the name and password in an address.
	userInAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(https?://)[^/@\s]*@`) })
)

// loginLine matches a setting that holds a login.
var loginLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^\s*(extraheader|helper|.*(password|token))\s*=.*$`)
})

func withoutLogins(config string) string {
	return loginLine().ReplaceAllString(userInAddress().ReplaceAllString(config, "$1"), "")
}

// coverLogins covers the configuration of a git folder, and that of its submodules, with copies that have no logins. The view shows the folder at a path.
func (g Git) coverLogins(view *View, holder, gitDir, at string) error {
	return filepath.WalkDir(gitDir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // What cannot be read here cannot be read inside.
		case entry.IsDir() && slices.Contains(gitsOwn, entry.Name()) && entry.Name() != "modules" && exists(filepath.Join(path, "..", "HEAD")):
			return fs.SkipDir
		case entry.Name() != "config" || !entry.Type().IsRegular() || withoutLogins(readFile(path)) == readFile(path):
			return nil
		}
		cover := g.guardPath(holder, "configs", digest(path))
		view.Overlays = append(view.Overlays, Overlay{Path: at + strings.TrimPrefix(path, gitDir), Source: cover})
		return writeFile(cover, withoutLogins(readFile(path)))
	})
}

// confineConfig gives the private repository, and the view, what a sandbox may know of the person's configuration.
// With allHooks it also has the hooks that they have set for every repository.
func (c checkout) confineConfig(view *View, theirs []configEntry, allHooks bool) error {
	var inherited strings.Builder
	for _, entry := range theirs {
		local := entry.scope == "local" || entry.scope == "worktree"
		if identityKeys().MatchString(entry.key) || behaviourKeys().MatchString(entry.key) || ((local || allHooks) && entry.key == "core.hookspath") {
			entry.value = userInAddress().ReplaceAllString(entry.value, "$1")
			inherited.WriteString(entry.String())
		}
	}
	c.viewGlobalConfig(view, theirs)
	return writeFile(c.gitPath("inherited"), inherited.String())
}

// viewGlobalConfig gives a view the person's name and address, and their lists of what git ignores.
func (g Git) viewGlobalConfig(view *View, theirs []configEntry) {
	home := g.getenv("HOME")
	folder := filepath.Join(cmp.Or(g.getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	view.Read = append(view.Read, filepath.Join(folder, "ignore"), filepath.Join(folder, "attributes"))
	// Git commits nothing without a name.
	entries := []configEntry{{key: "user.name", value: "Agentco"}, {key: "user.email", value: ownAddress}, {key: "safe.directory", value: "*"}}
	for _, entry := range theirs {
		if identityKeys().MatchString(entry.key) {
			entries = append(entries, entry)
		}
		if entry.key == "core.excludesfile" || entry.key == "core.attributesfile" {
			view.Read = append(view.Read, strings.Replace(entry.value, "~/", home+"/", 1))
		}
	}
	for _, entry := range entries {
		view.GlobalConfig += entry.String()
	}
}

func (g Git) getenv(name string) (value string) {
	for _, entry := range g.Env {
		if key, text, _ := strings.Cut(entry, "="); strings.EqualFold(key, name) {
			value = text
		}
	}
	return value
}

// programKeys name a program that git starts, or a file that can.
var programKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(filter\..*\.(clean|smudge|process)|merge\..*\.driver|diff\..*\.(command|textconv)|diff\.external|core\.fsmonitor|include(if\..*)?\.path)$`)
})

// programFiles returns the files of a work tree that the person's git would run or obey by itself: hooks, filters and included settings.
func (r repository) programFiles(config []configEntry) (paths []string) {
	hooks := filepath.Join(r.common, "hooks")
	for _, entry := range config {
		if entry.key == "core.hookspath" {
			if hooks = entry.value; !filepath.IsAbs(hooks) {
				hooks = r.file(hooks)
			}
		}
		if !programKeys().MatchString(entry.key) {
			continue
		}
		words, _ := shellquote.Split(entry.value)
		for _, word := range words {
			for _, path := range []string{filepath.Clean(word), r.file(word), filepath.Join(r.common, word)} {
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && filepath.IsAbs(path) {
					paths = append(paths, path)
				}
			}
		}
	}
	return append(paths, hookFiles(hooks)...)
}

// readsNoProgram is for the rest of a filter's key. These two read no program from the folder, and need its repository.
func readsNoProgram(name string) bool {
	return strings.HasPrefix(name, "lfs.") || strings.HasPrefix(name, "git-crypt")
}

// programsInPersonsFolder returns settings that start the person's filters and merge drivers in their own work tree. Git starts
// them at the top of a checkout, where "./clean.sh" or "python -m strip" is whatever an agent has put there.
func (r repository) programsInPersonsFolder(checkout string) (settings []string, err error) {
	config, err := r.person.configEntries()
	for _, entry := range config {
		kind, rest, _ := strings.Cut(entry.key, ".")
		if !programKeys().MatchString(entry.key) || (kind != "filter" && kind != "merge") || readsNoProgram(rest) || entry.value == "" {
			continue
		}
		quote := func(path string) string {
			if strings.HasSuffix(rest, ".process") {
				return shellquote.Join(path)
			}
			return strings.ReplaceAll(shellquote.Join(path), "%", "%%")
		}
		command := entry.value
		if kind == "merge" {
			// A driver gets the names of files in the checkout.
			command = mergeFiles().ReplaceAllStringFunc(command, func(name string) string { return quote(checkout) + "/" + strings.Trim(name, `"'`) })
		}
		settings = append(settings, entry.key+"=cd "+quote(r.person.dir)+" && "+command)
	}
	return settings, err
}

var mergeFiles = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"%[OAB]"|'%[OAB]'|%[OAB]`) })
