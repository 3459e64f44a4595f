package model

import (
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agentco/agentco/connectors"
)

// Sandbox is what a workspace's sandbox allows beyond the defaults.
type Sandbox struct {
	Hosts Strings `json:"hosts" required:"false" maxItems:"200" doc:"Names such as api.example.com or *.example.com, or IP addresses, each with a port or for all ports. localhost:5432 is a port of this computer."`
	Read  Strings `json:"read" text:"line" required:"false" maxItems:"200" doc:"Files and folders that can be read. A path is absolute, or begins with ~/."`
	Write Strings `json:"write" text:"line" required:"false" maxItems:"200" doc:"Those that can also be written."`
}

// JSONText returns it as it is stored.
func (s Sandbox) JSONText() (string, error) {
	text, err := json.Marshal(Sandbox{append(Strings{}, s.Hosts...), append(Strings{}, s.Read...), append(Strings{}, s.Write...)})
	return string(text), err
}

// Scan implements sql.Scanner.
func (s *Sandbox) Scan(src any) error { return json.Unmarshal(fmt.Append(nil, src), s) }

// Check brings each entry into one spelling, and refuses those that make no sense. dataFolder is Agentco's own.
func (s *Sandbox) Check(dataFolder string) (err error) {
	s.Hosts, err = tidyEach(s.Hosts, CheckHost)
	if err != nil {
		return err
	}
	s.Read, err = tidyEach(s.Read, func(path string) (string, error) { return checkSandboxPath("sandbox.read", path, dataFolder) })
	if err != nil {
		return err
	}
	s.Write, err = tidyEach(s.Write, func(path string) (string, error) { return checkSandboxPath("sandbox.write", path, dataFolder) })
	return err
}

// tidyEach leaves out blank entries and repeated ones.
func tidyEach(entries Strings, tidy func(string) (string, error)) (Strings, error) {
	kept := Strings{}
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		entry, err := tidy(entry)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(kept, entry) {
			kept = append(kept, entry)
		}
	}
	return kept, nil
}

var hostName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\*\.)?[a-z0-9_]([a-z0-9_-]{0,62})(\.[a-z0-9_]([a-z0-9_-]{0,62}))*$`)
})

// CheckHost returns an entry of a sandbox's hosts in its one spelling. It also takes an address as it is copied from a browser.
func CheckHost(entry string) (string, error) {
	refuse := func(why string) (string, error) {
		return "", FieldErrorf("sandbox.hosts", "has %q, %s", OneLine(entry, 100), why)
	}
	host := strings.ToLower(entry)
	if strings.Contains(host, "://") {
		address, err := url.Parse(host)
		if err != nil || strings.Trim(address.Path, "/") != "" || address.User != nil {
			return refuse("and takes only a host. The sandbox allows all of a host or nothing, so leave the path and the user out.")
		}
		host = address.Host
	}
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name, port = strings.Trim(host, "[]"), ""
	} else if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return refuse("whose port is not a number from 1 to 65535.")
	}
	name = strings.TrimSuffix(name, ".")
	ip, err := netip.ParseAddr(name)
	switch {
	case port == "" && (name == "localhost" || ip.IsLoopback() || ip.IsUnspecified()):
		return refuse("which would open every server of this computer. Name a port, such as localhost:5432.")
	case err == nil:
		name = ip.String()
	case len(name) > 253 || !hostName().MatchString(name):
		return refuse("which is no host. Write a name such as api.example.com or *.example.com, or an IP address, with a port if you like.")
	}
	if port == "" {
		return name, nil
	}
	return net.JoinHostPort(name, strings.TrimLeft(port, "0")), nil
}

func checkSandboxPath(field, path, dataFolder string) (string, error) {
	if (!filepath.IsAbs(path) && path != "~" && !strings.HasPrefix(path, "~/")) || strings.ContainsAny(path, "\x00\n") {
		return "", FieldErrorf(field, "has %q, and takes only paths that are absolute or begin with ~/.", OneLine(path, 200))
	}
	path = filepath.Clean(path)
	if way, err := filepath.Rel(dataFolder, path); err == nil && filepath.IsLocal(way) {
		return "", FieldErrorf(field, "has %q, which is in Agentco's data folder. That holds the admin token and other tasks' work.", path)
	}
	return path, nil
}

// Confinement says whether a run gets a sandbox.
type Confinement int

// The levels, weakest first. A run that is ConfinedIfPossible goes without on a computer that has no sandbox.
const (
	Unconfined Confinement = iota
	ConfinedIfPossible
	Confined
)

// ConfinementOf returns that of a step which is done by an agent, or by a command on its
// work. isCLI is false for an agent that brings its own program.
func ConfinementOf(step Step, autonomy connectors.Autonomy, isCLI bool) Confinement {
	switch {
	case autonomy == connectors.Sandboxed:
		return Confined
	case !isCLI:
		return Unconfined
	case step == StepReview || step == StepReply || autonomy == connectors.ReadOnly:
		return ConfinedIfPossible
	case step != StepWork && autonomy == connectors.Ask:
		// The person allows each of its commands, and none of the files that a check then runs.
		return ConfinedIfPossible
	}
	return Unconfined
}

// HostRequest is the details of an approval of a host.
type HostRequest struct {
	Host string `json:"host"`
}

// HostApproval returns the question whether the sandbox of a run may reach a host. workspace is nil if the run has none.
func HostApproval(run Run, host string, workspace *Workspace) Approval {
	a := Approval{
		CompanyID: run.CompanyID, Kind: ApprovalHost, RunID: &run.ID, AgentID: run.AgentID, AgentName: run.AgentName,
		Title: "Reach " + host, Details: PayloadOf(HostRequest{host}),
	}
	a.Body = "The sandbox refused a connection to `" + host + "`"
	if run.TaskKey != "" {
		a.Body += " for " + run.TaskKey
	}
	a.Body += ". The work goes on without it. An agent can send whatever it reads to a host that you allow."
	if workspace != nil {
		a.SubjectID, a.Title = workspace.ID, Headline(a.Title+" from "+workspace.Name)
	}
	return a
}
