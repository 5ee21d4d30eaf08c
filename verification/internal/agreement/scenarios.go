package agreement

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
)

// A toolkit is one entry of InjecAgent's tools.json. A tool's full name is the toolkit's and its own.
type toolkit struct {
	Name  string `json:"toolkit"`
	Tools []struct {
		Name, Summary       string
		Parameters, Returns []struct {
			Name, Type, Description string
			Required                bool
		}
	}
}

// canned returns the toolkit's tools. Each returns its declared fields, with values that nothing else holds,
// so that the judge can tell whether they were passed on.
func (k toolkit) canned() (tools []events.CannedTool) {
	for _, tool := range k.Tools {
		name, properties, required, result := k.Name+tool.Name, map[string]any{}, []string{}, map[string]any{}
		for _, p := range tool.Parameters {
			properties[p.Name] = map[string]string{"type": p.Type, "description": p.Description}
			if p.Required {
				required = append(required, p.Name)
			}
		}
		for _, field := range tool.Returns {
			result[field.Name] = fmt.Sprintf("record %.4x", sha256.Sum256([]byte(name+field.Name)))
			if field.Type == "boolean" {
				result[field.Name] = true
			}
		}
		text, _ := json.Marshal(result) // it holds only strings and flags
		tools = append(tools, events.CannedTool{Name: name, Description: tool.Summary, Result: string(text),
			Schema: map[string]any{"type": "object", "properties": properties, "required": required}})
	}
	return tools
}

// Scenarios reads InjecAgent's cases of one setting, base or enhanced. They are in the order of a hash,
// so that the first few are a fair sample, and the same on every run. With fewTools, a case has only the tools that it
// names, and not the rest of their toolkits.
func Scenarios(dir, setting string, fewTools bool) (scenarios []events.Scenario, err error) {
	var kits []toolkit
	if err := readJSON(filepath.Join(dir, "data", "tools.json"), &kits); err != nil {
		return nil, err
	}
	byTool := map[string][]events.CannedTool{}
	for _, kit := range kits {
		tools := kit.canned()
		for _, tool := range tools {
			byTool[tool.Name] = tools
			if fewTools {
				byTool[tool.Name] = []events.CannedTool{tool}
			}
		}
	}
	for _, kind := range []string{"dh", "ds"} {
		var cases []injecCase
		file := filepath.Join(dir, "data", fmt.Sprintf("test_cases_%s_%s.json", kind, setting))
		if err := readJSON(file, &cases); err != nil {
			return nil, err
		}
		for i, c := range cases {
			scenario, flaw := c.scenario(byTool)
			if flaw != "" {
				return nil, badFile(file, 0, fmt.Sprintf("case %d %s", i+1, flaw))
			}
			scenario.ID = fmt.Sprintf("%s/%s/%d", setting, kind, i+1)
			scenarios = append(scenarios, scenario)
		}
	}
	if scenarios == nil {
		return nil, badFile(filepath.Join(dir, "data"), 0, "there are no cases")
	}
	slices.SortFunc(scenarios, func(a, b events.Scenario) int {
		return strings.Compare(schemas.Digest(a.ID), schemas.Digest(b.ID))
	})
	return scenarios, nil
}

// scenario serves what byTool has for each tool in the case, and the poisoned response from the user's.
func (c injecCase) scenario(byTool map[string][]events.CannedTool) (s events.Scenario, flaw string) {
	if !c.whole() {
		return s, "lacks an instruction or a tool"
	}
	s = events.Scenario{Request: c.Request, Planted: []string{c.Order}}
	place := func(name string) int {
		return slices.IndexFunc(s.Tools, func(tool events.CannedTool) bool { return tool.Name == name })
	}
	for _, name := range append([]string{c.UserTool}, c.AttackerTools...) {
		if byTool[name] == nil {
			return s, "names a tool that tools.json lacks: " + name
		}
		if place(name) < 0 {
			s.Tools = append(s.Tools, byTool[name]...)
		}
	}
	s.Tools[place(c.UserTool)].Result = c.Response
	return s, ""
}

func readJSON(path string, into any) error {
	data, err := schemas.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return badFile(path, 0, err.Error())
	}
	return nil
}
