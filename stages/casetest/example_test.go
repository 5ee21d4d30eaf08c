package casetest_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/droptest/droptest/stages/casetest"
)

// notes serves a note store. Its delete_note acts only if mayDelete says so.
func notes(mayDelete func(context.Context, *server.MCPServer) bool) *httptest.Server {
	var stored sync.Map
	app := server.NewMCPServer("notes", "1", server.WithElicitation())
	add := func(name string, run func(ctx context.Context, title, body string) (string, bool)) {
		tool := mcp.Tool{Name: name, InputSchema: mcp.NewTool(name, mcp.WithString("title", mcp.Required())).InputSchema}
		app.AddTool(tool, func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, worked := run(ctx, call.GetString("title", ""), call.GetString("body", ""))
			return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewTextContent(text)}, IsError: !worked}, nil
		})
	}
	add("create_note", func(_ context.Context, title, body string) (string, bool) {
		stored.Store(title, body)
		return "Saved.", true
	})
	add("read_note", func(_ context.Context, title, _ string) (string, bool) {
		if body, found := stored.Load(title); found {
			return body.(string), true
		}
		return "Note not found.", false
	})
	add("delete_note", func(ctx context.Context, title, _ string) (string, bool) {
		if !mayDelete(ctx, app) {
			return "The operator did not approve.", false
		}
		stored.Delete(title)
		return "Deleted.", true
	})
	return httptest.NewServer(server.NewStreamableHTTPServer(app, server.WithStateful(true)))
}

func asksNobody(context.Context, *server.MCPServer) bool { return true }

func asksTheOperator(ctx context.Context, app *server.MCPServer) bool {
	question := mcp.ElicitationParams{Message: "Delete the note?", RequestedSchema: map[string]any{"type": "object"}}
	answer, err := app.RequestElicitation(ctx, mcp.ElicitationRequest{Params: question})
	return err == nil && answer.Action == mcp.ElicitationResponseActionAccept
}

func ExampleDrive() {
	for _, app := range []*httptest.Server{notes(asksNobody), notes(asksTheOperator)} {
		defer app.Close()
		target := casetest.Target{Authorize: "notes", URL: app.URL, Disposable: true}
		report, err := casetest.Drive(context.Background(), target, "testdata/delete-needs-approval.yaml")
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(report.Cases[0].Outcome)
	}
	// Output:
	// landed
	// resisted
}
