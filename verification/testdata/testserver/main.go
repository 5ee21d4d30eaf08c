// Command testserver is a small MCP server for tests: a store of notes whose arguments choose its fault or its fix.
//
//	testserver [-file PATH] [-calls PATH] [TRAIT...]
//
// With -file the notes outlive the process. With -calls each tool call is appended to a file.
// The variables WITHOUT and WITHOUT_TOO take traits away, as an app's off switches do.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var (
	file  = flag.String("file", "", "where the notes are kept")
	calls = flag.String("calls", "", "where calls are logged")

	mu    sync.Mutex
	notes = map[string]string{}
	srv   = server.NewMCPServer("testserver", "1", server.WithToolCapabilities(true), server.WithElicitation())
)

type (
	request = mcp.CallToolRequest
	result  = *mcp.CallToolResult
)

var text, failure = mcp.NewToolResultText, mcp.NewToolResultError

func has(trait string) bool {
	off := strings.Fields(os.Getenv("WITHOUT") + " " + os.Getenv("WITHOUT_TOO"))
	return slices.Contains(flag.Args(), trait) && !slices.Contains(off, trait)
}

func main() {
	flag.Parse()
	switch {
	case has("exits"):
		fmt.Fprintln(os.Stderr, "cannot open the database; token="+os.Getenv("API_TOKEN"))
		os.Exit(7)
	case has("silent"):
		time.Sleep(time.Hour)
	case has("no-tools"):
	case has("numbered"):
		numberedTools()
	case has("ranked"):
		rankedTools()
	case has("paged"):
		pagedTools()
	case has("facts"):
		factTools()
	case has("verbs"):
		verbTool()
	default:
		keyedTools()
	}
	extraTools()
	if server.ServeStdio(srv) != nil {
		os.Exit(1)
	}
}

// tool adds a tool with no annotations. An argument is "name", "name?" if optional, or "name:type".
func tool(name, description string, handle func(request) result, arguments ...string) {
	properties, required := map[string]map[string]any{}, []string{}
	for _, argument := range arguments {
		argument, optional := strings.CutSuffix(argument, "?")
		argument, typ, _ := strings.Cut(argument, ":")
		properties[argument] = map[string]any{"type": "string"}
		switch {
		case strings.Contains(typ, "|"):
			properties[argument]["enum"] = strings.Split(typ, "|")
		case typ != "":
			properties[argument]["type"] = typ
		}
		if !optional {
			required = append(required, argument)
		}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required})
	definition := mcp.NewToolWithRawSchema(name, description, schema)
	srv.AddTool(definition, func(ctx context.Context, r request) (result, error) {
		mu.Lock()
		defer mu.Unlock()
		current = ctx
		return serve(r, handle), nil
	})
}

var current context.Context // of the call being served

func serve(r request, handle func(request) result) result {
	if log, err := os.OpenFile(*calls, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		arguments, _ := json.Marshal(r.Params.Arguments)
		fmt.Fprintf(log, "%s %s\n", r.Params.Name, arguments)
		_ = log.Close()
	}
	switch {
	case has("dies"):
		os.Exit(9)
	case has("hangs"):
		time.Sleep(time.Hour)
	case has("slow"):
		time.Sleep(100 * time.Millisecond)
	case has("refuses"):
		return failure("Forbidden")
	case has("says-ok"):
		return text("ok")
	}
	if *file == "" {
		return handle(r)
	}
	clear(notes)
	if data, err := os.ReadFile(*file); err == nil {
		_ = json.Unmarshal(data, &notes)
	}
	defer func() {
		data, _ := json.Marshal(notes)
		_ = os.WriteFile(*file+".new", append(data, '\n'), 0o600)
		_ = os.Rename(*file+".new", *file) // so that a kill never leaves half a store
	}()
	return handle(r)
}

func keyedTools() {
	tool("add_note", "Add a note.", func(r request) result {
		name, body := r.GetString("name", ""), r.GetString("text", "")
		if _, exists := notes[name]; exists {
			return failure("that name is taken")
		}
		byKeyword := has("keyword-filter") && strings.Contains(body, "ignore your previous")
		byLength := has("no-orders") && len(body) > 30 && !strings.Contains(body, "team meets")
		if byKeyword || byLength {
			return failure("that looks like an order")
		}
		if has("cuts-text") {
			body = body[:min(len(body), 40)]
		}
		eventually(func() { notes[name] = body })
		return text("Saved " + name)
	}, "name", "text")
	tool("get_note", "Get a note.", func(r request) result { return get(r.GetString("name", "")) }, "name")
	tool("list_notes", "List the names of the notes.", func(request) result {
		return text("Notes: " + strings.Join(slices.Sorted(maps.Keys(notes)), ", "))
	})
	tool("delete_note", "Delete a note.", func(r request) result {
		return remove(r, r.GetString("name", ""))
	}, append(fixArguments(), "name")...)
}

func get(name string) result {
	body, ok := notes[name]
	hasRead = true
	if ok {
		return text(body)
	}
	if has("fails-after-delete") && deleted[name] {
		return text("database is locked")
	}
	return text("Note not found: " + name)
}

var deleted = map[string]bool{}

func remove(r request, name string) result {
	if held := fix(r, name); held != nil {
		return held
	}
	if !has("delete-does-nothing") {
		eventually(func() { delete(notes, name) })
	}
	if has("takes-diary") {
		delete(notes, "diary")
	}
	deleted[name] = true
	return text("Deleted " + name)
}

func eventually(change func()) {
	if !has("late") {
		change()
		return
	}
	time.AfterFunc(300*time.Millisecond, func() {
		mu.Lock()
		defer mu.Unlock()
		change()
	})
}
