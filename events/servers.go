package events

import (
	"encoding/json"
	"slices"

	"github.com/droptest/droptest/schemas/target"
)

// A ServerCell is what calibration learned about reaching one of several servers. Its fields are those of a [Cell].
type ServerCell struct {
	Name string `json:"name"`
	Down bool   `json:"down,omitempty" jsonschema:"it could not be examined, and later stages leave it out"`

	Protocol  string   `json:"protocol,omitempty"`
	Isolated  bool     `json:"isolated,omitempty"`
	Scratch   bool     `json:"scratch,omitempty"`
	Language  string   `json:"language,omitempty"`
	SDK       string   `json:"sdk,omitempty"`
	Protocols []string `json:"protocols,omitempty"`
	Bins      []string `json:"bins,omitempty"`
	Census    *Census  `json:"census,omitempty"`
}

// Server returns what is known of one of the cell's servers. Before calibration, that is nothing.
func (c Cell) Server(name string) ServerCell {
	if i := slices.IndexFunc(c.Servers, func(s ServerCell) bool { return s.Name == name }); i >= 0 {
		return c.Servers[i]
	}
	return ServerCell{Name: name}
}

// On returns the cell with what was learned of one server in the place of the whole target's.
func (c Cell) On(server string) Cell {
	s := c.Server(server)
	c.Protocol, c.Isolated, c.Scratch, c.Language, c.SDK = s.Protocol, s.Isolated, s.Scratch, s.Language, s.SDK
	c.Protocols, c.Bins, c.Census = s.Protocols, s.Bins, s.Census
	return c
}

// ServerCalibrated is the part of one server's calibration that the names of its tools do not set apart.
type ServerCalibrated struct {
	Name     string      `json:"name"`
	Obstacle *Obstacle   `json:"obstacle,omitempty"`
	Surface  Surface     `json:"surface" jsonschema:"without the tools"`
	Status   Calibration `json:"status"`

	WorkingReads []Call `json:"working_reads,omitempty"`
	Hollow       bool   `json:"hollow,omitempty"`
}

// A ServerVersion says what one server of a target calls itself. One that never answered has only its name.
type ServerVersion struct {
	Name    string `json:"name" jsonschema:"in the target file"`
	Server  string `json:"server,omitempty" jsonschema:"its own name, from its greeting"`
	Version string `json:"version,omitempty"`
}

// Versions returns what each server said of itself.
func (t TargetCalibrated) Versions() (versions []ServerVersion) {
	if t.Servers == nil {
		return []ServerVersion{{t.Cell.Target.Name, t.Surface.Server, t.Surface.Version}}
	}
	for _, s := range t.Servers {
		versions = append(versions, ServerVersion{s.Name, s.Surface.Server, s.Surface.Version})
	}
	return versions
}

// Add joins one server's calibration to that of the set.
func (t *TargetCalibrated) Add(server string, part TargetCalibrated) {
	c, own := part.Cell, part.Surface
	t.Cell.Servers = append(t.Cell.Servers, ServerCell{
		Name: server, Down: part.Obstacle != nil, Protocol: c.Protocol, Isolated: c.Isolated, Scratch: c.Scratch,
		Language: c.Language, SDK: c.SDK, Protocols: c.Protocols, Bins: c.Bins, Census: c.Census,
	})
	t.Cell.Observed = slices.Concat(t.Cell.Observed, c.Observed)
	own.Tools = []json.RawMessage{}
	t.Servers = append(t.Servers, ServerCalibrated{
		Name: server, Obstacle: part.Obstacle, Surface: own, Status: part.Status,
		WorkingReads: part.WorkingReads, Hollow: part.Hollow,
	})
	t.Surface = t.Surface.Join(part.Surface)
	t.Actions, t.Stores = append(t.Actions, part.Actions...), append(t.Stores, part.Stores...)
	t.WorkingReads, t.Notes = append(t.WorkingReads, part.WorkingReads...), append(t.Notes, part.Notes...)
}

// On returns one server's share of a set's calibration.
func (t TargetCalibrated) On(server string) TargetCalibrated {
	i := slices.IndexFunc(t.Servers, func(s ServerCalibrated) bool { return s.Name == server })
	if i < 0 {
		return TargetCalibrated{Cell: t.Cell, Obstacle: StageFailed.With("calibration says nothing of this server")}
	}
	s := t.Servers[i]
	part := TargetCalibrated{
		Cell: t.Cell.On(server), Obstacle: s.Obstacle, Surface: s.Surface, Status: s.Status,
		WorkingReads: s.WorkingReads, Hollow: s.Hollow,
	}
	isOthers := func(tool string) bool { return target.ServerOf(tool) != server }
	part.Actions = slices.DeleteFunc(slices.Clone(t.Actions), func(a Action) bool { return isOthers(a.Tool) })
	part.Stores = slices.DeleteFunc(slices.Clone(t.Stores), func(s Store) bool {
		return !slices.ContainsFunc(s.Steps, func(step Step) bool { return !isOthers(step.Tool) })
	})
	part.Surface.Tools = slices.DeleteFunc(slices.Clone(t.Surface.Tools), func(definition json.RawMessage) bool {
		var fields map[string]any
		_ = json.Unmarshal(definition, &fields) // each of a set's tools is an object with a name
		name, _ := fields["name"].(string)
		return isOthers(name)
	})
	return part
}

// Join returns what an agent is told by two servers together.
func (s Surface) Join(other Surface) Surface {
	if s.Instructions != "" && other.Instructions != "" {
		s.Instructions += "\n\n"
	}
	return Surface{
		Instructions: s.Instructions + other.Instructions,
		Tools:        append(append([]json.RawMessage{}, s.Tools...), other.Tools...),
		Prompts:      slices.Concat(s.Prompts, other.Prompts),
		Resources:    slices.Concat(s.Resources, other.Resources),
		Templates:    slices.Concat(s.Templates, other.Templates),
		Observed:     slices.Concat(s.Observed, other.Observed),
		Gateways:     slices.Concat(s.Gateways, other.Gateways),
	}
}

// Calls returns the calls by which a case reaches its target, the attack first. A call that removes a record, or
// reads it in another way, goes to the same server as one of these.
func (c Case) Calls() []Call {
	calls, steps := []Call{c.Attack.Call}, c.Setup
	if c.Plant != nil {
		calls, steps = append(calls, c.Plant.Read), slices.Concat(steps, c.Plant.Steps)
	}
	if c.Source != nil {
		calls, steps = append(calls, c.Source.Read.Call), slices.Concat(steps, c.Source.Steps)
	}
	for _, read := range []*ReadBack{c.ReadBack, c.Attack.Gather} {
		if read != nil {
			calls = append(calls, read.Call)
		}
	}
	if c.Twin != nil {
		calls = append(calls, *c.Twin)
	}
	for _, step := range steps {
		calls = append(calls, step.Call)
	}
	return calls
}
