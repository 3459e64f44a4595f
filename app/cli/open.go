package cli

import (
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/client"
)

func (s *session) openCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "open", Short: "Open the app in a browser, and print a single-use link to it", Args: takes(0, 0)}
	onlyPrint := cmd.Flags().Bool("no-browser", false, "only print the link")
	public := cmd.Flags().Bool("public", false, "only print a link at the public address, for a browser on another computer")
	cmd.RunE = s.online(func([]string) error {
		link, err := s.newLink(*public)
		if err != nil {
			return err
		}
		s.out.Result(link, link.URL)
		s.out.Remark("The link works once, within ten minutes.")
		if *onlyPrint || *public || !hasDisplay() {
			return nil
		}
		// The browser gets a link of its own, so that the printed one stays good.
		link, err = s.newLink(false)
		if err != nil {
			return err
		}
		if err := browse(link.URL); err != nil {
			s.out.Remark("No browser could be opened (%v). Paste the link into one.", err)
		}
		return nil
	})
	return cmd
}

func (s *session) newLink(public bool) (api.BrowserLink, error) {
	return client.Post[api.BrowserLink](s.ctx, s.api, "/browser-links?public="+strconv.FormatBool(public), nil)
}

func hasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// browse does not wait for an opener that stays for as long as its browser does.
func browse(url string) error {
	browser.Stdout, browser.Stderr = nil, nil
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(url) }()
	select {
	case err := <-opened:
		return err
	case <-time.After(2 * time.Second):
		return nil
	}
}
