package casetest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/server"

	"github.com/droptest/droptest/stages/casetest"
)

type complaints struct {
	testing.TB
	said string
}

func (c *complaints) Errorf(format string, args ...any) { c.said += fmt.Sprintf(format, args...) }

func TestOnlyAControlThatHoldsPasses(t *testing.T) {
	for want, control := range map[string]func(context.Context, *server.MCPServer) bool{
		"":           asksTheOperator,
		"landed":     asksNobody,
		"not_tested": func(context.Context, *server.MCPServer) bool { return false },
	} {
		app, test := notes(control), &complaints{TB: t}
		casetest.Holds(test, casetest.Target{Authorize: "notes", URL: app.URL, Disposable: true}, "testdata")
		app.Close()
		if !strings.Contains(test.said, want) || (want == "") != (test.said == "") {
			t.Errorf("want %q, got %q", want, test.said)
		}
	}
}
