package desktop

import (
	"fmt"
	"net/url"
	"strings"
)

// outsideLink returns a link that is safe to hand to the system. Any other
// scheme could start a program of an agent's choosing.
func outsideLink(link string) (string, error) {
	parsed, err := url.Parse(link)
	if err == nil && (parsed.Scheme == "mailto" || (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "") {
		return parsed.String(), nil
	}
	return "", fmt.Errorf("cannot open %q: only http, https and mailto links are opened", link)
}

// literal keeps a notification's body from being read as anything but text.
// Linux desktops take markup. On Windows it lands in CDATA, and that may pass
// through a PowerShell string, where $, ` and a quote that starts a line are live.
func literal(goos, body string) string {
	switch goos {
	case "linux":
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	case "windows":
		return strings.NewReplacer("]]>", "]] >", "$", "＄", "`", "'", "\n", "\n ").Replace(body)
	default:
		return body
	}
}
