// Package sandbox runs a command so that it can reach only what a Plan names.
// Package app/engine/confine makes the plans.
//
// Start readies the private folders (private.go), starts the system's sandbox, and serves
// its network from the calling process: a proxy that lets allowed hosts through (proxy.go),
// and relays for the few ports of this computer that the plan names.
//
// On Linux the sandbox is bubblewrap (bubblewrap_linux.go). It has a file system, a network and
// processes of its own. Its first process is this binary (package firstprocess), which starts
// the command and hands sockets of that network to the caller.
//
// On macOS it is Seatbelt (seatbelt.go), which can only allow or deny what is there.
package sandbox

import (
	"path/filepath"
	"strings"
)

// Plan is all that a sandbox lets its command reach, besides the system's own folders.
type Plan struct {
	// Tool is the path of bwrap, or of sandbox-exec.
	Tool string `json:"tool"`
	// Mounts are by real paths. The one that is nearest above a file decides.
	Mounts []Mount `json:"mounts"`
	// Files have their content by their path, which is in a Private folder.
	Files map[string]string `json:"files,omitempty"`
	// Logins are JSON files, each in a Private folder. The command gets copies,
	// and the tokens that it refreshes there are written back.
	Logins []string `json:"logins,omitempty"`
	// ReadOutside are writable folders that programs outside read later. CleanUp removes the links that the command has made there.
	ReadOutside []string `json:"readOutside,omitempty"`
	Network     Network  `json:"network"`
}

// Access says what a Mount is.
type Access string

// The kinds of mount.
const (
	Read  Access = "read"
	Write Access = "write"
	// Private is a folder that begins empty, and goes with the sandbox.
	Private Access = "private"
	// Hidden covers a file or folder that another mount would show.
	Hidden Access = "hidden"
	// Link is a symbolic link to Source.
	Link Access = "link"
)

// Mount is one path in a sandbox.
type Mount struct {
	Path   string `json:"path"`
	Access Access `json:"access"`
	// Source, for Read and Write, is what is shown at Path, if that is not Path itself.
	Source string `json:"source,omitempty"`
}

// Network says where a sandbox can connect to.
type Network struct {
	// Hosts are patterns, as HostMatches takes them. A name among them never leads to this computer.
	Hosts []string `json:"hosts,omitempty"`
	// Addresses are a host and a port each, which the person has named as a server. They may be this computer's.
	Addresses []string `json:"addresses,omitempty"`
	// Quiet are patterns of hosts that are refused without a word, such as those of telemetry.
	Quiet []string `json:"quiet,omitempty"`
	// Port is the run's own.
	Port int `json:"port,omitempty"`
	// These are the person's own proxies, as in the variables of those names.
	HTTPProxy  string `json:"httpProxy,omitempty"`
	HTTPSProxy string `json:"httpsProxy,omitempty"`
	NoProxy    string `json:"noProxy,omitempty"`
}

// Contains reports whether a clean, absolute path is a folder itself or below it.
func Contains(folder, path string) bool {
	separator := string(filepath.Separator)
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, separator)+separator)
}

// Above returns the mount that is nearest above a path, or the zero Mount.
func Above(mounts []Mount, path string) (nearest Mount) {
	for _, mount := range mounts {
		if mount.Access != Link && mount.Path != path && Contains(mount.Path, path) && len(mount.Path) > len(nearest.Path) {
			nearest = mount
		}
	}
	return nearest
}

// ShowsFiles reports whether a mount shows what is on this computer.
func (m Mount) ShowsFiles() bool { return m.Access == Read || m.Access == Write }
