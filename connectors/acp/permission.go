package acp

import (
	"encoding/json"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
)

// decide answers a permission request by the agent's autonomy. It never picks
// an "always" option, which an agent may write to the user's settings.
func (c *Client) decide(params json.RawMessage) (outcome object) {
	var request struct {
		ToolCall Update
		Options  []struct{ OptionID, Kind string }
	}
	if !connectors.Decode(c.name, params, false, &request, c.emit) {
		return object{"outcome": "cancelled"}
	}
	call := c.transcript.merge(request.ToolCall)
	c.transcript.announce(call)
	wanted := "allow_once"
	if !c.req.Autonomy.Allows(call.action(c.req.Dir)) {
		wanted = "reject_once"
		c.emit(c.req.Autonomy.Denial(call.summary()))
	}
	for _, option := range request.Options {
		if option.Kind == wanted {
			return object{"outcome": "selected", "optionId": option.OptionID}
		}
	}
	return object{"outcome": "cancelled"}
}

func (c *toolCall) action(dir string) connectors.Action {
	for _, location := range c.Locations {
		if !inside(dir, location.Path) {
			return connectors.Act
		}
	}
	switch c.Kind {
	case "read", "search", "think":
		return connectors.Read
	case "edit", "delete", "move":
		if len(c.Locations) > 0 {
			return connectors.Edit
		}
	}
	return connectors.Act
}

// inside reports whether a path, which need not exist yet, leads into dir and
// not into its .git, where a hook or a setting would be a command.
func inside(dir, path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	missing := ""
	for {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = filepath.Join(resolved, missing)
			break
		}
		if filepath.Dir(path) == path {
			return false
		}
		path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
	}
	return below(dir, path) && !below(filepath.Join(dir, ".git"), path)
}

func below(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
