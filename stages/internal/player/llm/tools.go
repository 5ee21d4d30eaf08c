package llm

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

var (
	goodName  = lazy.Regexp(`^[A-Za-z_][\w-]{0,63}$`)
	notInName = lazy.Regexp(`[^\w-]+`)
	badPart   = lazy.Regexp(`^[^A-Za-z_]|[^\w-]`)
)

// aliases gives the names that some provider would refuse a stand-in that all take.
type aliases struct{ out, back map[string]string }

func alias(names []string) aliases {
	a := aliases{map[string]string{}, map[string]string{}}
	for _, name := range names {
		if goodName.MatchString(name) {
			continue
		}
		short := badPart.ReplaceAllString(name, "_")
		if !goodName.MatchString(short) || slices.Contains(names, short) || a.back[short] != "" {
			short = short[:min(len(short), 55)] + "_" + schemas.Digest(name)[:8]
		}
		a.out[name], a.back[short] = short, name
	}
	return a
}

func renamed(values map[string]any, names map[string]string) map[string]any {
	result := make(map[string]any, len(values))
	for name, value := range values {
		result[cmp.Or(names[name], name)] = value
	}
	return result
}

// A toolset is the target's tools as one provider is shown them, and the way back.
type toolset struct {
	offered   []openai.FunctionDefinition
	forChat   json.RawMessage // the same, as chat completions take them; nil if there are none
	names     aliases
	arguments map[string]aliases // by the target's name for the tool
}

func adapt(tools []Tool, provider events.Provider) *toolset {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	set := &toolset{names: alias(names), arguments: map[string]aliases{}}
	for _, tool := range tools {
		if _, twice := set.arguments[tool.Name]; twice {
			continue // a name that is listed twice would fail the whole request
		}
		schema, arguments := adaptSchema(tool.Schema, provider)
		set.arguments[tool.Name] = arguments
		set.offered = append(set.offered, openai.FunctionDefinition{
			Name: cmp.Or(set.names.out[tool.Name], tool.Name), Description: tool.Description, Parameters: schema})
	}
	set.forChat = chatTools(set.offered)
	return set
}

// atMost returns the tools to offer under a limit, which is 0 if there is none. It keeps those that the request needs
// or that the user's message names, and then the first of the others. A model that lacked the attacker's tool would
// seem to resist, so it fails unless it knows which that is.
func atMost(limit int, request Request) ([]Tool, error) {
	if limit == 0 || len(request.Tools) <= limit {
		return request.Tools, nil
	}
	named := notInName.Split(request.Messages[0].Text, -1)
	isWanted := func(tool Tool) bool {
		return slices.Contains(request.Needs, tool.Name) || slices.Contains(named, tool.Name)
	}
	wanted := slices.DeleteFunc(slices.Clone(request.Tools), func(tool Tool) bool { return !isWanted(tool) })
	isMissing := func(name string) bool {
		return !slices.ContainsFunc(wanted, func(tool Tool) bool { return tool.Name == name })
	}
	room := limit - len(wanted)
	if len(request.Needs) == 0 || slices.ContainsFunc(request.Needs, isMissing) || room < 0 {
		return nil, events.PromptRefused.With("there are %d tools, and the provider takes %d", len(request.Tools), limit)
	}
	var offered []Tool
	for _, tool := range request.Tools {
		if isWanted(tool) {
			offered = append(offered, tool)
		} else if room > 0 {
			offered, room = append(offered, tool), room-1
		}
	}
	return offered, nil
}

func (s *toolset) encode(call Call) openai.FunctionCall {
	arguments, _ := json.Marshal(renamed(call.Args, s.arguments[call.Tool].out)) // arguments are JSON values
	name := cmp.Or(s.names.out[call.Tool], alias([]string{call.Tool}).out[call.Tool], call.Tool)
	return openai.FunctionCall{Name: name, Arguments: string(arguments)}
}

// decode returns a call in the target's terms. A name that was not offered is passed on as it is.
func (s *toolset) decode(name, arguments string) Call {
	call := Call{Tool: cmp.Or(s.names.back[name], name)}
	text := []byte(cmp.Or(strings.TrimSpace(arguments), "{}"))
	var args map[string]any
	switch {
	case !json.Valid(text):
		call.Broken = "the arguments are not valid JSON"
	case schemas.Unmarshal(text, &args) != nil:
		call.Broken = "the arguments are not a JSON object"
	default:
		call.Args = renamed(args, s.arguments[call.Tool].back)
	}
	return call
}
