package acp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

const (
	protocolVersion = 1
	// setupLimit ends an agent that waits for a sign-in that nobody is there to give.
	setupLimit = 3 * time.Minute
)

// agent is what an agent says of itself.
type agent struct {
	ProtocolVersion   int
	AuthMethods       []struct{ Name, Description string }
	AgentInfo         struct{ Name string }
	AgentCapabilities struct {
		PromptCapabilities  struct{ Image bool }
		LoadSession         bool
		SessionCapabilities struct{ Resume, AdditionalDirectories *struct{} }
	}
}

func (a *agent) resumes() bool {
	return a.AgentCapabilities.LoadSession || a.AgentCapabilities.SessionCapabilities.Resume != nil
}

// Session is an open session.
type Session struct {
	ID      string   `json:"sessionId"`
	Options []option `json:"configOptions"`
	// Models is how agents offered a choice of model before there were Options.
	Models *struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID, Name string }
	}
}

// option is one of a session's settings.
type option struct {
	ID, Category string
	CurrentValue string
	Options      []struct{ Value string }
}

// Option returns the value of one of the session's settings, such as "model".
func (s Session) Option(id string) string {
	for _, option := range s.Options {
		if option.ID == id {
			return option.CurrentValue
		}
	}
	return ""
}

// Open initializes the agent, and starts a session or resumes the request's.
func (c *Client) Open(ctx context.Context) (Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, setupLimit,
		fmt.Errorf("%s opened no session in %s. Run it in a terminal to see what it waits for", c.name, setupLimit))
	defer cancel()
	if err := c.initialize(ctx); err != nil {
		return Session{}, err
	}
	session, can := Session{ID: c.req.Session.ID}, c.agent.AgentCapabilities
	method, params := "session/new", object{"cwd": c.req.Dir, "mcpServers": c.mcpServers()}
	if c.req.InputsDir != "" && can.SessionCapabilities.AdditionalDirectories != nil {
		params["additionalDirectories"] = []string{c.req.InputsDir}
	}
	newSessionParams := maps.Clone(params)
	if session.ID != "" {
		params["sessionId"] = session.ID
		switch {
		case can.SessionCapabilities.Resume != nil:
			method = "session/resume"
		case can.LoadSession:
			method = "session/load"
		default:
			return Session{}, Failed(connectors.Outcome{Failure: connectors.FailureSessionLost, Message: c.name + " cannot resume a session"})
		}
	}
	if err := c.call(ctx, method, params, &session); err != nil {
		return Session{}, c.openError(ctx, err, newSessionParams)
	}
	c.session, c.options = session.ID, session.Options
	// If the agent cannot resume, the app is not told the session's id. The task's next run then begins
	// from the handoff.
	if c.agent.resumes() {
		c.emit(connectors.Event{Type: connectors.EventSession, Session: &connectors.Session{ID: session.ID}})
	}
	return session, nil
}

// openError returns the error for a session that could not be opened. Agents have no common code
// for an unknown session, so nearly any refusal to resume counts as a lost session, which a new one cures.
func (c *Client) openError(ctx context.Context, err error, newSessionParams object) error {
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	if !refused || c.req.Session.ID == "" {
		return err
	}
	// Some agents want a sign-in to load a session, and none to start one. Only trying tells.
	if refusal.Code == codeAuthRequired && c.call(ctx, "session/new", newSessionParams, &Session{}) != nil {
		return err
	}
	return Failed(connectors.Outcome{
		Failure: connectors.FailureSessionLost, Message: fmt.Sprintf("%s could not load session %s: %v", c.name, c.req.Session.ID, refusal),
	})
}

func (c *Client) initialize(ctx context.Context) error {
	var a agent
	err := c.call(ctx, "initialize", object{"protocolVersion": protocolVersion, "clientCapabilities": object{}}, &a)
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	switch {
	case refused && refusal.Code != codeAuthRequired:
		return c.notACPError(fmt.Errorf("it answered %q", refusal.Error()))
	case err != nil && ctx.Err() != nil:
		return c.notACPError(fmt.Errorf("it gave no answer in %s", setupLimit))
	case err != nil:
		return err
	case a.ProtocolVersion == 0:
		return c.notACPError(errors.New("its answer names no version of it"))
	case a.ProtocolVersion != protocolVersion:
		return fmt.Errorf("%s speaks version %d of the Agent Client Protocol, and Agentco version %d. Use a release of it that speaks that too",
			c.name, a.ProtocolVersion, protocolVersion)
	}
	c.agent = &a
	return nil
}

// notACPError is the error for a program that did not answer "initialize" as an ACP agent does. The
// cause comes last, since it may be long.
func (c *Client) notACPError(cause error) error {
	return fmt.Errorf("%s did not answer in the Agent Client Protocol, for which most programs need an argument such as --acp or acp: %w", c.name, cause)
}

func (c *Client) mcpServers() []object {
	if c.Tools == nil {
		return []object{}
	}
	env := []object{}
	for _, name := range c.Tools.Variables {
		env = append(env, object{"name": name, "value": c.req.Program.Getenv(name)})
	}
	return []object{{"name": connectors.ToolServerName, "command": c.Tools.Path, "args": c.Tools.Args, "env": env}}
}

// SetOption changes one of the session's settings.
func (c *Client) SetOption(ctx context.Context, id, value string) error {
	var changed Session
	err := c.call(ctx, "session/set_config_option", object{"sessionId": c.session, "configId": id, "value": value}, &changed)
	if changed.Options != nil {
		c.options = changed.Options
	}
	return err
}

// ChooseEffort gives the session the request's effort, if it has one. The levels depend on the model, so
// that is chosen first.
func (c *Client) ChooseEffort(ctx context.Context) error {
	if c.req.Effort == "" {
		return nil
	}
	var id string
	var levels []string
	for _, option := range c.options {
		if option.Category != "thought_level" {
			continue
		}
		id = option.ID
		for _, level := range option.Options {
			levels = append(levels, level.Value)
		}
		break
	}
	if err := c.req.CheckEffort(c.name, levels, c.emit); err != nil {
		return Failed(connectors.Outcome{Failure: connectors.FailureStart, Message: err.Error()})
	}
	if len(levels) == 0 {
		return nil
	}
	return c.SetOption(ctx, id, c.req.Effort)
}

// chooseModel gives the session the request's model, and returns the one that it then has, if the agent says.
func (c *Client) chooseModel(ctx context.Context, session Session) (string, error) {
	var current string
	var choose func() error
	want := c.req.Model
	if session.Models != nil {
		current, choose = session.Models.CurrentModelID, func() error {
			return c.call(ctx, "session/set_model", object{"sessionId": c.session, "modelId": want}, &struct{}{})
		}
	}
	for _, option := range session.Options {
		if option.Category == "model" || option.ID == "model" {
			current, choose = option.CurrentValue, func() error { return c.SetOption(ctx, option.ID, want) }
			break
		}
	}
	switch {
	case want == "" || want == current:
		return current, nil
	case choose == nil:
		c.emit(connectors.Event{Type: connectors.EventNotice, Text: fmt.Sprintf(
			"%s offers no choice of model, so it runs on its own and not on %s. Name the model in its command or its own settings.", c.name, want)})
		return "", nil
	}
	if err := choose(); err != nil {
		return "", fmt.Errorf("%s cannot use the model %s, so correct or clear the agent's model: %w", c.name, want, err)
	}
	return want, nil
}
