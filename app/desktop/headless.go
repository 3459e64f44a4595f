//go:build !desktop

package desktop

import (
	"context"
	"errors"
)

// Available reports whether this build has the window.
const Available = false

// Run fails, because the window is not part of this build.
func Run(context.Context) error {
	return errors.New(`this build has no window: start agentco-desktop, or run "agentco open" to use a browser`)
}
