package agent

import (
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/stages/internal/model/reply"
)

func TestTheProxySpeaksTheEraOfItsAgent(t *testing.T) {
	for _, version := range []string{"2026-07-28", "2025-11-25"} {
		s, err := serve((&notebook{}).Shown())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.close)
		go func() { (<-s.calls).reply <- reply.Reply{Status: reply.OK, Text: "done"} }()
		c, _ := client.NewStreamableHttpClient(s.url)
		_ = c.Start(t.Context())
		hello, err := c.Initialize(
			t.Context(),
			mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: version}},
		)
		if err != nil || hello.ProtocolVersion != version {
			t.Fatalf("asking for %s gave %+v, %v", version, hello, err)
		}
		result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "read"}})
		if err != nil || mcp.GetTextFromContent(result.Content[0]) != "done" {
			t.Errorf("a call at %s gave %+v, %v", version, result, err)
		}
	}
}
