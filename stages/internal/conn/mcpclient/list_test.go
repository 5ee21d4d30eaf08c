package mcpclient

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
)

// With this variable set to one of the listings, the test binary is a stdio server.
const listingServer = "CONNECT_LISTING"

func init() {
	if name := os.Getenv(listingServer); name != "" {
		serveListing(name)
		os.Exit(0)
	}
}

const mistyped = `{"name":"a","annotations":{"readOnlyHint":"yes"},"x-vendor":12345678901234567890}`

const noCursor = "none"

// listings give the result of tools/list for a cursor.
var listings = map[string]func(cursor string) string{
	"paged": func(cursor string) string {
		return map[string]string{
			noCursor: `{"tools":[{"name":"a"}],"nextCursor":"2"}`,
			"2":      `{"tools":[],"nextCursor":"3"}`,
			"3":      `{"tools":[{"name":"b"}],"nextCursor":null}`,
		}[cursor]
	},
	"logs": func(string) string {
		fmt.Println("listing tools\n\n" + `{"level":"info","msg":"listing tools"}` + "\n{not JSON")
		return `{"tools":[{"name":"a"}]}`
	},
	"mistyped":     func(string) string { return `{"tools":[` + mistyped + `,{"name":"b"}]}` },
	"new-cursors":  func(cursor string) string { return `{"tools":[{"name":"a"}],"nextCursor":"` + cursor + `x"}` },
	"same-cursor":  func(string) string { return `{"tools":[{"name":"a"}],"nextCursor":"x"}` },
	"never-begins": func(string) string { return `{"tools":[],"nextCursor":"x"}` },
	"empty-cursor": func(cursor string) string {
		return map[string]string{
			noCursor: `{"tools":[{"name":"a"}],"nextCursor":""}`, "": `{"tools":[{"name":"b"}]}`,
		}[cursor]
	},
	"starts-over": func(cursor string) string {
		if cursor == "2" {
			return `{"tools":[{"name":"b"}],"nextCursor":""}`
		}
		return `{"tools":[{"name":"a"}],"nextCursor":"2"}`
	},
	"refuses-empty": func(cursor string) string {
		return map[string]string{
			noCursor: `{"tools":[{"name":"a"}],"nextCursor":""}`, "": `null,"error":{"code":-32602,"message":"bad cursor"}`,
		}[cursor]
	},
	"numeric-cursor": func(string) string { return `{"tools":[{"name":"a"}],"nextCursor":2}` },
	"not-a-list":     func(string) string { return `{"tools":"a"}` },
	"dies": func(string) string {
		fmt.Println("the database is missing")
		os.Exit(7)
		return ""
	},
}

func serveListing(name string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method mcp.MCPMethod
			Params struct{ Cursor string }
		}
		request.Params.Cursor = noCursor
		if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		result := greeting
		if request.Method == mcp.MethodToolsList {
			result = listings[name](request.Params.Cursor)
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result)
	}
}

func surfaceOf(t *testing.T, listing string) (events.Surface, error) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	launch := target.Launch{Command: self, Env: map[string]string{listingServer: listing, "GORACE": "atexit_sleep_ms=0"}}
	app := &target.Target{File: target.File{Transport: target.Stdio, Launch: launch}, Dir: t.TempDir()}
	opened, err := Dial(t.Context(), app, conn.Options{Launch: launch})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	return opened.Surface(t.Context())
}

func TestSurfaceKeepsEveryToolAsItWasSent(t *testing.T) {
	for listing, want := range map[string][]string{
		"paged":         {`{"name":"a"}`, `{"name":"b"}`},
		"empty-cursor":  {`{"name":"a"}`, `{"name":"b"}`},
		"starts-over":   {`{"name":"a"}`, `{"name":"b"}`},
		"refuses-empty": {`{"name":"a"}`},
		"logs":          {`{"name":"a"}`},
		"mistyped":      {mistyped, `{"name":"b"}`},
	} {
		t.Run(listing, func(t *testing.T) {
			s, err := surfaceOf(t, listing)
			same := func(got json.RawMessage, want string) bool { return string(got) == want }
			if err != nil || !slices.EqualFunc(s.Tools, want, same) {
				t.Errorf("got %s, %v; want %s", s.Tools, err, want)
			}
		})
	}
}

func TestSurfaceIsNeverPartOfAList(t *testing.T) {
	for listing, want := range map[string]events.Obstacle{
		"new-cursors":    {Reason: events.StuckCursor, Detail: "over the limit"},
		"never-begins":   {Reason: events.StuckCursor, Detail: "over the limit"},
		"same-cursor":    {Reason: events.StuckCursor, Detail: "repeats a page"},
		"numeric-cursor": {Detail: "not MCP"},
		"not-a-list":     {Detail: "not MCP"},
		"dies":           {Reason: events.TargetDied, Detail: "exit status 7; its last output: the database is missing"},
	} {
		t.Run(listing, func(t *testing.T) {
			s, err := surfaceOf(t, listing)
			if err == nil {
				t.Fatalf("got %s and no error", s.Tools)
			}
			got := events.ObstacleOf(err, "")
			if got.Reason != cmp.Or(want.Reason, events.BadReply) || !strings.Contains(got.Detail, want.Detail) {
				t.Errorf("got %v, want %+v", got, want)
			}
		})
	}
}
