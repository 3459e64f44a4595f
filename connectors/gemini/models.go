package gemini

import (
	"context"
	"io"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
)

// Models implements connectors.ModelLister. Gemini CLI names its models when it opens a session. None
// has levels of effort: thinking is set only in settings files, which are the person's or must be root's.
func (Connector) Models(ctx context.Context, program connectors.Program, dir string) (models []connectors.Model, err error) {
	// The name keeps the person's own MCP servers from starting.
	args := []string{"--acp", "--allowed-mcp-server-names=" + connectors.ToolServerName}
	err = unattended(program).Query(ctx, dir, args, func(stdin io.WriteCloser, stdout io.Reader) error {
		client := acp.Connect(name, connectors.Request{Dir: dir}, stdin, stdout, func(connectors.Event) {})
		session, err := client.Open(ctx)
		client.Finish(err)
		if err != nil || session.Models == nil {
			return err
		}
		for _, m := range session.Models.AvailableModels {
			models = append(models, connectors.Model{ID: m.ModelID, Name: m.Name})
		}
		return nil
	})
	return models, err
}
