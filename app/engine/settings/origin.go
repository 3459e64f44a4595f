package settings

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// hostName is what a browser sends for a name: it has turned any other letter into punycode.
var hostName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`) })

// httpsOrigin takes an address as a person types it, and keeps it as a browser writes it in an
// Origin header: in lower case, with no port 443 and no slash.
func httpsOrigin(into *string, text string) error {
	text = strings.TrimSpace(text)
	if text == "" {
		*into = ""
		return nil
	}
	address, err := url.Parse(text)
	switch {
	case err == nil && address.Scheme == "http":
		return errors.New("an https:// address, since tokens would cross the network unencrypted")
	case err != nil || address.Scheme != "https" || address.Hostname() == "":
		return errors.New("an address that starts with https://, such as https://laptop.example.ts.net")
	case address.User != nil:
		return errors.New("an address without a user name or password")
	case strings.Trim(address.Path, "/") != "" || address.RawQuery != "" || address.Fragment != "":
		return errors.New("an address with nothing after its host and port, since Agentco needs a host to itself")
	}
	host, err := originHost(address.Hostname())
	if err != nil {
		return err
	}
	port, err := originPort(address.Port())
	if err != nil {
		return err
	}
	*into = "https://" + host + port
	return nil
}

func originHost(typed string) (string, error) {
	if ip := net.ParseIP(typed); ip != nil && ip.To4() == nil {
		return "[" + ip.String() + "]", nil
	}
	name := strings.TrimSuffix(strings.ToLower(typed), ".")
	if !hostName().MatchString(name) {
		return "", errors.New("the address of one host, in ASCII letters, digits, hyphens and dots (an international name in its xn-- form)")
	}
	return name, nil
}

// originPort returns a port with its colon, or "" for the default one.
func originPort(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	port, err := strconv.ParseUint(typed, 10, 16)
	if err != nil || port == 0 {
		return "", errors.New("an address whose port is from 1 to 65535")
	}
	if port == 443 {
		return "", nil
	}
	return ":" + strconv.FormatUint(port, 10), nil
}
