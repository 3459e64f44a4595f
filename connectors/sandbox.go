package connectors

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// Confinable is a Connector that knows what its CLI needs in a sandbox.
type Confinable interface {
	// Needs may make the folders in which the CLI keeps the sessions of req.Dir.
	Needs(req Request) (Needs, error)
}

// Needs is what a CLI must have in a sandbox, where the person's home folder is an empty one. Paths are absolute.
type Needs struct {
	// Private are the CLI's own folders. It gets empty ones, with what the fields below put there.
	Private []string
	// Read are the person's instructions, skills and the like, and Settings the files that may also name servers and programs.
	Read, Settings []string
	// Sessions maps a folder in which the CLI stores conversations to where those of this run's folder really are.
	Sessions map[string]string
	// Files are written for it, by their paths.
	Files map[string]string
	// Logins are the JSON files in which it keeps tokens that it refreshes.
	Logins []string
	// Hide and Protect are patterns of what the settings of the person or the project keep commands from
	// reading, and from writing. They may be relative to Request.Dir.
	Hide, Protect []string

	// Hosts are its providers', and Quiet those that it calls without need.
	Hosts, Quiet []string
	// Variables are those that it inherits besides the usual ones. A name may end in *.
	Variables []string
	// Env is set for it, unless the person has bound the same.
	Env []string
	// Advice tells the agent which of the CLI's tools work otherwise in a sandbox.
	Advice string
}

// AddVertex adds the servers of Google's Vertex AI in a region, and the login for them.
func (n *Needs) AddVertex(program Program, region string) {
	n.Hosts = append(n.Hosts, "aiplatform.googleapis.com", "oauth2.googleapis.com", "sts.googleapis.com")
	if region != "" {
		n.Hosts = append(n.Hosts, region+"-aiplatform.googleapis.com")
	}
	login := filepath.Join(program.Home(), ".config", "gcloud", "application_default_credentials.json")
	n.Read = append(n.Read, cmp.Or(program.Getenv("GOOGLE_APPLICATION_CREDENTIALS"), login))
}

// FolderName returns a name for a folder that belongs to the request's Dir alone.
func (r Request) FolderName() string {
	return fmt.Sprintf("agentco-%.6x", sha256.Sum256([]byte(r.Dir)))
}

// Inside is a connector's way into the sandbox of its CLI, which has ports and process ids of its own.
type Inside interface {
	Dial(ctx context.Context, port int) (net.Conn, error)
	Running(pid int) bool
	// Refusals returns sentences on the connections that were refused, or "".
	Refusals() string
}

// Dial connects to a port on the CLI's loopback.
func (r Request) Dial(ctx context.Context, port int) (net.Conn, error) {
	if r.Inside != nil {
		return r.Inside.Dial(ctx, port)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

// Running reports whether a process is still there whose id the CLI has named.
func (r Request) Running(pid int) bool {
	if r.Inside != nil {
		return r.Inside.Running(pid)
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
