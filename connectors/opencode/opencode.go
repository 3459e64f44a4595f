// Package opencode drives OpenCode over ACP, with the client in package acp. ACP leaves out most of
// OpenCode's usage, its retries and its subagents' requests. These come from the HTTP server that
// `opencode acp` runs on loopback in any case (server.go), whose events monitor.go follows.
//
// Prepare enforces the agent's autonomy through OpenCode's configuration. project.go and agents.go
// read the settings of the person and the project, rules.go keeps the permission rules that restrict,
// and config.go puts the result in the environment.
package opencode

import (
	"strconv"

	"github.com/agentco/agentco/connectors"
)

// Kind is this connector's id.
const Kind = "opencode_local"

const (
	name = "OpenCode"
	// hostedProvider is OpenCode's own provider, which serves free models to anyone.
	hostedProvider = "opencode"
)

// Connector drives OpenCode.
type Connector struct{}

// Prepare implements connectors.Connector.
func (Connector) Prepare(req connectors.Request) (connectors.Conversation, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	if err := refusePlugins(req); err != nil {
		return nil, err
	}
	files, err := readSettings(req)
	if err != nil {
		return nil, err
	}
	program, err := configure(req, files)
	if err != nil {
		return nil, err
	}
	server, err := newServer(req)
	if err != nil {
		return nil, err
	}
	return &conversation{req: req, files: files, server: server, command: connectors.Command{
		Path:  program.Path,
		Args:  []string{"acp", "--hostname=127.0.0.1", "--port=" + strconv.Itoa(server.port), "--mdns=false"},
		Env:   program.With("OPENCODE_SERVER_USERNAME="+user, "OPENCODE_SERVER_PASSWORD="+server.password).Env,
		Ports: []int{server.port},
	}}, nil
}
