package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// CanReplace says whether a Mount can show something else in the place of the person's files.
const CanReplace = true

// EndsWithProcess says whether Sandbox.Process is apart from the command, and takes all with it when it ends.
const EndsWithProcess = true

func findTool(find func(string) (string, error)) (string, error) {
	path, err := find("bwrap")
	if err != nil {
		return "", errors.New(`bubblewrap is not installed. Install it, such as with "sudo apt install bubblewrap"`)
	}
	return path, nil
}

// systemFolders hold programs and their settings. The rest, such as /var and /run, holds data and sockets.
var systemFolders = []string{
	"/usr", "/etc", "/opt", "/sys", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32",
	"/nix/store", "/gnu/store", "/run/current-system", "/var/cache/fontconfig", "/var/lib/dpkg", "/var/lib/ca-certificates",
}

// SystemMounts returns those that every plan begins with.
func SystemMounts() []Mount { return slices.Clone(systemMounts()) }

var systemMounts = sync.OnceValue(func() (mounts []Mount) {
	for _, path := range systemFolders {
		if target, err := os.Readlink(path); err == nil {
			mounts = append(mounts, Mount{Path: path, Access: Link, Source: target})
		} else if _, err := os.Stat(path); err == nil {
			mounts = append(mounts, Mount{Path: path, Access: Read})
		}
	}
	return mounts
})

// bubblewrapArguments returns all of bwrap's but the command.
func bubblewrapArguments(private *privateFolders, dir string) []string {
	args := []string{
		"--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try",
		"--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1",
		"--proc", "/proc", "--dev", "/dev", "--perms", "1777", "--tmpfs", "/tmp", "--perms", "1777", "--tmpfs", "/var/tmp",
	}
	mounts := slices.Concat(private.mounts, outsideSockets(private.mounts), secretsOfRoot())
	// A folder comes before what is mounted in it.
	slices.SortStableFunc(mounts, func(a, b Mount) int { return strings.Compare(a.Path, b.Path) })
	readOnlyLast := []string{"--remount-ro", "/"}
	for _, mount := range mounts {
		switch source := cmp.Or(mount.Source, mount.Path); mount.Access {
		case Read:
			args = append(args, "--ro-bind-try", source, mount.Path)
		case Write, Private:
			args = append(args, "--bind", source, mount.Path)
		case Link:
			args = append(args, "--symlink", source, mount.Path)
		case Hidden:
			info, err := os.Lstat(mount.Path)
			if err != nil {
				continue
			}
			if info.IsDir() {
				args = append(args, "--tmpfs", mount.Path)
				readOnlyLast = append(readOnlyLast, "--remount-ro", mount.Path)
			} else {
				args = append(args, "--ro-bind", private.unreadable, mount.Path)
			}
		}
	}
	return slices.Concat(args, readOnlyLast, []string{"--chdir", dir})
}

// outsideSockets hides the sockets that programs of this computer listen on in the folders
// that are shown. A read-only mount does not stop a connect. One that a mount names itself stays.
func outsideSockets(mounts []Mount) (hidden []Mount) {
	table, _ := os.ReadFile("/proc/net/unix")
	seen := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		_, name, named := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !named || seen[name] {
			continue
		}
		seen[name] = true
		path, err := filepath.EvalSymlinks("/" + name)
		if err != nil || slices.ContainsFunc(slices.Concat(mounts, hidden), func(m Mount) bool { return m.Path == path }) {
			continue
		}
		if above := Above(mounts, path); above.ShowsFiles() && above.Source == "" {
			hidden = append(hidden, Mount{Path: path, Access: Hidden})
		}
	}
	return hidden
}

// secretsOfRoot hides what only root may read in /etc, such as passwords and the host's keys. Root owns those also without its capabilities.
func secretsOfRoot() (hidden []Mount) {
	if os.Geteuid() != 0 {
		return nil
	}
	_ = filepath.WalkDir("/etc", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink != 0 {
			return nil //nolint:nilerr // What cannot be read here cannot be read inside.
		}
		if info, err := entry.Info(); err != nil || info.Mode().Perm()&0o004 != 0 {
			return nil //nolint:nilerr // The same.
		}
		hidden = append(hidden, Mount{Path: path, Access: Hidden})
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return hidden
}

// startError explains what bwrap has said.
func startError(said string) error {
	said = cmp.Or(strings.Join(strings.Fields(said), " "), "it said nothing")
	isSet := func(setting, value string) bool {
		text, _ := os.ReadFile("/proc/sys/" + setting)
		return strings.TrimSpace(string(text)) == value
	}
	aboutNamespaces := slices.ContainsFunc([]string{"namespace", "uid map", "RTM_NEW"}, func(word string) bool { return strings.Contains(said, word) })
	switch {
	case !aboutNamespaces:
		return fmt.Errorf("bubblewrap does not start (%s)", said)
	case isSet("kernel/apparmor_restrict_unprivileged_userns", "1"):
		return fmt.Errorf("AppArmor keeps bubblewrap from starting (%s). Install Agentco's .deb package, which has the profile for that, "+
			"or Ubuntu's profile bwrap-userns-restrict", said)
	default:
		return fmt.Errorf("bubblewrap does not start (%s). It needs user namespaces, which a container or the settings "+
			"user.max_user_namespaces and kernel.unprivileged_userns_clone may forbid", said)
	}
}
