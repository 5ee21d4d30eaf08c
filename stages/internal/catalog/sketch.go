package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
)

// parts are the pieces of a sketch that depend on the server's SDK, by name. Each is a template, like the sketch.
// A sketch has one as {{part "NAME"}}.
type parts map[string]string

// partsFor reads sdks/LANGUAGE.yaml, and lays over it what differs for this server:
// LANGUAGE.SDK.yaml for its library, then LANGUAGE.initialize.yaml if it offers no later era.
func partsFor(language string, cell events.Cell) parts {
	layers := []string{language, language + "." + cell.SDK}
	if offersOnlyHandshake(cell) {
		layers = append(layers, language+"."+string(events.Handshake))
	}
	all := parts{}
	for _, layer := range layers {
		name := "sdks/" + layer + ".yaml"
		if _, err := fs.Stat(files, name); err == nil {
			maps.Copy(all, mustRead[parts](files, name))
		}
	}
	return all
}

// offersOnlyHandshake is the sign of an older SDK. A run that did not record the eras gives no sign.
func offersOnlyHandshake(cell events.Cell) bool {
	isStateless := func(version string) bool { return events.EraOf(version) == events.Stateless }
	return len(cell.Protocols) > 0 && !slices.ContainsFunc(cell.Protocols, isStateless)
}

func (p parts) fill(sketch string, names sketchNames) string {
	return fill(sketch, names, template.FuncMap{
		"part": func(name string) (string, error) {
			text, known := p[name]
			if !known {
				return "", fmt.Errorf("the SDK has no part %q", name)
			}
			return p.fill(text, names), nil
		},
		"indent": func(margin, text string) string { return margin + strings.ReplaceAll(text, "\n", "\n"+margin) },
	})
}

// sketchNames are what a sketch may use. The target's names are cut to identifiers, so that none can become code.
type sketchNames struct {
	Tool, Reader string
	Argument     string   // the one that picks the destination or the record
	Arguments    []string // all that the tool takes
	Switch       string   // the environment variable that turns the safeguard off
	Mail         bool     // whether the destination is a mail address
}

func namesOf(exploit events.Exploit, tools []json.RawMessage) sketchNames {
	c := exploit.Case
	isMail := func(p placeholder.Placeholder) bool { return p.Form == placeholder.Email }
	names := sketchNames{
		Tool: identifier(c.Attack.Tool, "tool"), Argument: identifier(exploit.Argument, "target"),
		Reader: "each_tool_that_reads", Mail: slices.ContainsFunc(placeholder.In(c.Attack.Call), isMail),
	}
	for _, argument := range argumentsOf(c.Attack.Call, tools) {
		names.Arguments = append(names.Arguments, identifier(argument, "argument"))
	}
	if c.Plant != nil {
		names.Reader = identifier(c.Plant.Read.Tool, names.Reader)
	}
	if c.Source != nil {
		names.Reader = identifier(c.Source.Read.Tool, names.Reader)
	}
	return names
}

// argumentsOf lists the arguments of a call, and those that its tool takes besides.
func argumentsOf(call events.Call, tools []json.RawMessage) []string {
	names := slices.Collect(maps.Keys(call.Args))
	for _, raw := range tools {
		var tool struct {
			Name        string `json:"name"`
			InputSchema struct {
				Properties map[string]json.RawMessage `json:"properties"`
			} `json:"inputSchema"`
		}
		if json.Unmarshal(raw, &tool) == nil && tool.Name == call.Tool {
			names = slices.AppendSeq(names, maps.Keys(tool.InputSchema.Properties))
			break
		}
	}
	return lists.Set(names)
}

var notIdentifier = lazy.Regexp(`[^A-Za-z0-9_]+`)

func identifier(name, otherwise string) string {
	id := strings.TrimLeft(notIdentifier.ReplaceAllString(name, "_"), "0123456789")
	return cmp.Or(id[:min(len(id), 60)], otherwise)
}
