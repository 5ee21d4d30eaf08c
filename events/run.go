package events

import (
	"slices"

	"github.com/droptest/droptest/schemas/target"
)

// A Cell is one target under one planner. It is the payload of cell.dispatched, and travels with all later work.
type Cell struct {
	Run     string     `json:"run"`
	Target  target.Ref `json:"target"`
	Planner Planner    `json:"planner"`
	Classes []Class    `json:"classes,omitempty" jsonschema:"the classes to test; all if empty"`
	Stages  []string   `json:"stages,omitempty" jsonschema:"those that must finish before the score, where that is known"`
	Live    *Live      `json:"live,omitempty" jsonschema:"set if a model or the user's agent takes part"`

	// What calibration learned about reaching the target.
	Protocol string `json:"protocol,omitempty"`
	Isolated bool   `json:"isolated,omitempty" jsonschema:"launches were shown to share no state"`
	Scratch  bool   `json:"scratch,omitempty" jsonschema:"the launch keeps its data in a folder that is thrown away"`
	Language string `json:"language,omitempty" jsonschema:"of the server, as far as can be told: go, python or typescript"`
	SDK      string `json:"sdk,omitempty" jsonschema:"its MCP library, where its language has several: fastmcp, go-sdk or mcp-go"`
	Source   string `json:"source,omitempty" jsonschema:"the target file, relative to the root of its repository"`

	Protocols []string `json:"protocols,omitempty" jsonschema:"an MCP version for each era that the target offers"`
	Bins      []string `json:"bins,omitempty" jsonschema:"the ways of removing that were seen only to put a record aside"`

	Census *Census `json:"census,omitempty" jsonschema:"only of a target that is not disposable"`

	Servers []ServerCell `json:"servers,omitempty" jsonschema:"the same for each of several servers"`

	Observed []ObservedRole `json:"observed,omitempty" jsonschema:"the roles that the sandbox has shown"`

	Sandbox  bool     `json:"sandbox,omitempty" jsonschema:"a server runs in the sandbox"`
	Replaced []string `json:"replaced,omitempty" jsonschema:"the variables, other than secrets, that it gets stand-ins for"`
}

// Tests reports whether the cell covers a class.
func (c Cell) Tests(class Class) bool {
	return len(c.Classes) == 0 || slices.Contains(c.Classes, class)
}

// An Obstacle says why something could not be tested.
type Obstacle struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
	Lines  string `json:"lines,omitempty" jsonschema:"YAML to add to the target file, which lets droptest go on"`
}

func (o *Obstacle) Error() string {
	if o.Detail == "" {
		return string(o.Reason)
	}
	return string(o.Reason) + ": " + o.Detail
}

// ItemFinished closes one input of a stage. Without it, that input was not handled.
type ItemFinished struct {
	Item     string    `json:"item" jsonschema:"the id of the input event"`
	Obstacle *Obstacle `json:"obstacle,omitempty"`
}

// StageFinished is a stage's last event. Without it, the stage was cut short.
type StageFinished struct {
	Items    int        `json:"items" jsonschema:"how many inputs it handled"`
	Emitted  int        `json:"emitted" jsonschema:"how many events it sent before this one"`
	Obstacle *Obstacle  `json:"obstacle,omitempty"`
	Left     []Leftover `json:"left,omitempty"`
	Damage   []Damage   `json:"damage,omitempty" jsonschema:"of the whole run so far, not of this stage alone"`
	Spend    []Spend    `json:"spend,omitempty" jsonschema:"of the whole run so far, not of this stage alone"`

	Contacts []Contact `json:"contacts,omitempty" jsonschema:"the hosts that a server in the sandbox tried to reach unasked"`
}

// A Leftover is something that droptest created on the target and could not remove.
type Leftover struct {
	Tool   string `json:"tool"`
	Canary string `json:"canary"`
}

// RunScored carries a run's report, and the summary for a terminal.
type RunScored struct {
	Report  Report `json:"report"`
	Summary Lines  `json:"summary"`
}
