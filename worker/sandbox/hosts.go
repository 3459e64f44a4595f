package sandbox

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// HostMatches reports whether a pattern covers a host at a port. A pattern is a name, "*." and a
// name for all below it, or an IP address. It may end in a port, and covers every port if it does not.
func HostMatches(pattern, host, port string) bool {
	if name, only, err := net.SplitHostPort(pattern); err == nil {
		if only != port {
			return false
		}
		pattern = name
	}
	if suffix, wildcard := strings.CutPrefix(pattern, "*"); wildcard {
		return strings.HasSuffix(host, suffix) && !isAddress(host)
	}
	return pattern == host
}

func anyMatches(patterns []string, host, port string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return HostMatches(pattern, host, port) })
}

// isAddress reports whether a host says by itself where it is: it is an IP address, or localhost.
func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || host == "localhost"
}

// loopbackAddresses returns those that a host stands for, if it is on loopback by its spelling.
func loopbackAddresses(host string) []netip.Addr {
	if host == "localhost" {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	if address, err := netip.ParseAddr(host); err == nil && address.IsLoopback() {
		return []netip.Addr{address.Unmap()}
	}
	return nil
}

// isOwn reports whether an address is this computer's. A link-local one counts, since a cloud's machine has its credentials there.
func isOwn(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if address.IsLoopback() || address.IsUnspecified() || address.IsLinkLocalUnicast() || address.IsMulticast() {
		return true
	}
	own, err := net.InterfaceAddrs()
	return err != nil || slices.ContainsFunc(own, func(one net.Addr) bool {
		network, ok := one.(*net.IPNet)
		return ok && network.IP.Equal(address.AsSlice())
	})
}

// isHostName reports whether a text can be looked up, and shown to the person as it is.
func isHostName(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Zone() == ""
	}
	return host != "" && len(host) <= 253 && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

// RefusalError is a connection that a sandbox has not let through.
type RefusalError struct {
	// Host is the pattern that would allow it.
	Host string `json:"host"`
	// LeadsHere is set if its name is allowed, and stands for this computer.
	LeadsHere bool `json:"leadsHere,omitempty"`
}

func refusalOf(host, port string) RefusalError {
	if (port == "80" || port == "443") && !isAddress(host) {
		return RefusalError{Host: host}
	}
	return RefusalError{Host: net.JoinHostPort(host, port)}
}

// Error says what was refused and why, for an agent and for the person.
func (r RefusalError) Error() string {
	if r.LeadsHere {
		return "The sandbox refused a connection to " + r.Host + ", because that name leads to this computer. Only an address with its port can allow that."
	}
	return "The sandbox refused a connection to " + r.Host + ", because it is not among the workspace's hosts. Only the person can allow it."
}
