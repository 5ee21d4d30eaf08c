package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// maxTools is as many as droptest takes from a live server.
const maxTools = 10_000

const savedToolsHint = `give the JSON of a tools/list result, {"tools": [...]}, or a bare array of tools`

// listSaved reads a saved tools/list result: in its JSON-RPC envelope, without it, or as a bare array.
func listSaved(path string) (listing, error) {
	data, err := schemas.ReadFile(path)
	if err != nil {
		return listing{}, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var node json.RawMessage
	if err := json.Unmarshal(data, &node); err != nil {
		return listing{}, notJSON(path, data, err)
	}
	var cursor string
	for _, key := range []string{"result", "tools"} {
		if fields := rawjson.ObjectOf(node); fields[key] != nil {
			node = fields[key]
			_ = json.Unmarshal(fields["nextCursor"], &cursor) // the last page has none
		}
	}
	var saved []json.RawMessage
	if json.Unmarshal(node, &saved) != nil || saved == nil {
		return listing{}, &schemas.Problem{File: path, Message: "it holds no list of tools", Hint: savedToolsHint}
	}
	if len(saved) > maxTools {
		return listing{}, &schemas.Problem{
			File: path, Message: fmt.Sprintf("it has %d tools, and check reads at most %d", len(saved), maxTools),
			Hint: "split it into several files",
		}
	}
	var raw events.Surface
	for i, tool := range saved {
		var name string
		if json.Unmarshal(rawjson.ObjectOf(tool)["name"], &name) != nil || name == "" {
			return listing{}, savedProblem(path, data, bytes.Index(data, tool), fmt.Sprintf("tool %d has no name", i+1))
		}
		raw.Tools = append(raw.Tools, withInputSchema(tool))
	}
	s := surface.Read(raw, target.ControlConfig{})
	for i, tool := range s.Tools {
		tool.Raw = saved[i] // a finding points into the file as it is
	}
	if cursor != "" {
		return listing{name: path, status: serverPartlyListed, surface: s}, nil
	}
	return listing{name: path, status: statusOfSurface(s), surface: s}, nil
}

// withInputSchema gives a schema to a tool that has a list of arguments instead, as catalogues do.
func withInputSchema(tool json.RawMessage) json.RawMessage {
	var arguments []struct {
		Name, Type, Desc, Description string
		Items                         json.RawMessage
		Optional                      bool
		Required                      *bool
	}
	fields := rawjson.ObjectOf(tool)
	if fields["inputSchema"] != nil || json.Unmarshal(fields["arguments"], &arguments) != nil {
		return tool
	}
	type property struct {
		Type        string          `json:"type,omitempty"`
		Description string          `json:"description,omitempty"`
		Items       json.RawMessage `json:"items,omitempty"`
	}
	schema := struct {
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Properties: map[string]property{}}
	for _, a := range arguments {
		schema.Properties[a.Name] = property{a.Type, a.Desc + a.Description, a.Items}
		notRequired := a.Required != nil && !*a.Required
		if !a.Optional && !notRequired {
			schema.Required = append(schema.Required, a.Name)
		}
	}
	fields["inputSchema"], _ = json.Marshal(schema) // decoded JSON always encodes
	tool, _ = json.Marshal(fields)
	return tool
}

func notJSON(path string, data []byte, err error) error {
	offset := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset) - 1
	}
	return savedProblem(path, data, offset, "not JSON: "+err.Error())
}

func savedProblem(path string, data []byte, offset int, message string) error {
	before := data[:max(0, offset)]
	line := bytes.Count(before, []byte("\n")) + 1
	column := len(before) - bytes.LastIndexByte(before, '\n')
	return &schemas.Problem{File: path, Line: line, Column: column, Message: message, Hint: savedToolsHint}
}
