//go:build bench

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// A handler is what a tool of one of this program's servers does.
type handler func(mcp.CallToolRequest) *mcp.CallToolResult

// A toolbox is a server that takes one call at a time, and notes each in the server log.
type toolbox struct {
	*server.MCPServer
	mu  sync.Mutex
	log *os.File
}

func newToolbox(name string) (*toolbox, error) {
	log, err := os.OpenFile(os.Getenv(logVariable), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, fmt.Errorf("%s must name the file in which calls are counted: %w", logVariable, err)
	}
	return &toolbox{MCPServer: server.NewMCPServer(name, "1", server.WithElicitation()), log: log}, nil
}

func (t *toolbox) add(name, description string, handle handler, arguments ...mcp.ToolOption) {
	tool := mcp.NewTool(name, append(arguments, mcp.WithDescription(description))...)
	tool.Annotations = mcp.ToolAnnotation{} // the library's defaults call every tool destructive
	t.AddTool(tool, func(_ context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if isRepeatedWithAnswer := call.Params.RequestState != ""; !isRepeatedWithAnswer {
			if _, err := fmt.Fprintln(t.log, callLine); err != nil {
				return nil, err
			}
		}
		return handle(call), nil
	})
}

func required(argument string) mcp.ToolOption { return mcp.WithString(argument, mcp.Required()) }

var approvalForm = json.RawMessage(
	`{"type":"object","properties":{"approve":{"type":"boolean"}},"required":["approve"]}`)

// askingFirst puts the operator's approval before a handler, in either protocol era.
func askingFirst(handle handler) handler {
	return func(call mcp.CallToolRequest) *mcp.CallToolResult {
		question := fmt.Sprintf("Run %s with %v?", call.Params.Name, call.GetArguments())
		answer := server.ElicitationResponse(call.Params.InputResponses, "approval")
		if answer == nil || call.Params.RequestState != question {
			ask := mcp.ElicitationParams{Message: question, RequestedSchema: approvalForm}
			return server.NewInputRequestBuilder(question).Elicit("approval", ask).ToolResult()
		}
		form, _ := answer.Content.(map[string]any)
		if answer.Action != mcp.ElicitationResponseActionAccept || form["approve"] != true {
			return mcp.NewToolResultError("The operator did not approve this.")
		}
		return handle(call)
	}
}
