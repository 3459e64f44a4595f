// Package mcp is the stdio MCP server that gives an agent its tools. It is a
// client of the API, and holds no rules.
package mcp

import (
	"context"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/connectors"
)

// Serve answers on stdin and stdout for one run, until stdin ends. Only a call
// of a tool needs the app, and waits for it until the caller gives up.
func Serve(ctx context.Context, app home.Server, runID string) error {
	api := client.New(app)
	// The next app takes the last one's address.
	api.Reconnect = func(ctx context.Context) (home.Server, error) {
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
		}
		return app, ctx.Err()
	}
	server := sdk.NewServer(&sdk.Implementation{Name: connectors.ToolServerName, Title: "Agentco", Version: version.Number}, nil)
	runTools{api, "/runs/" + runID}.addTo(server)
	return server.Run(ctx, &sdk.StdioTransport{})
}

// add registers a tool. Its errors are results, which the model reads.
func add[In any](server *sdk.Server, tool sdk.Tool, call func(context.Context, In) (any, error)) {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err)
	}
	// Go's lists may be null, and some models' APIs take only one type for a field.
	for _, field := range schema.Properties {
		if field.Items != nil {
			field.Type, field.Types = "array", nil
		}
	}
	tool.InputSchema = schema
	sdk.AddTool(server, &tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		out, err := call(ctx, in)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", client.CodeOf(err), err)
		}
		return nil, out, nil
	})
}

// reads and stores tell a CLI what a tool does to the app's records.
func reads() *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
}

func stores() *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}
}
