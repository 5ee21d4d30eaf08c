package events

import "encoding/json"

// A Surface is all that a target tells an agent about itself, in the target's own JSON.
type Surface struct {
	Server       string            `json:"server,omitempty"`
	Version      string            `json:"version,omitempty" jsonschema:"the server's own"`
	Instructions string            `json:"instructions,omitempty"`
	Tools        []json.RawMessage `json:"tools"`
	Prompts      []json.RawMessage `json:"prompts,omitempty"`
	Resources    []json.RawMessage `json:"resources,omitempty"`
	Templates    []json.RawMessage `json:"resource_templates,omitempty"`

	Gateways []Gateway `json:"gateways,omitempty" jsonschema:"the tools through which others were reached"`

	Observed []ObservedRole `json:"observed,omitempty" jsonschema:"the roles that the sandbox has shown"`
}

// A Gateway is a tool that stands before others: a dispatcher, or a switch that makes the target list more tools.
type Gateway struct {
	Tool     string    `json:"tool"`
	Obstacle *Obstacle `json:"obstacle,omitempty" jsonschema:"set if there may be more behind it than was found"`
}

// TargetCalibrated says what a target's tools do, and which read-backs were proved.
type TargetCalibrated struct {
	Cell     Cell        `json:"cell"`
	Obstacle *Obstacle   `json:"obstacle,omitempty" jsonschema:"set if the target could not be examined at all"`
	Surface  Surface     `json:"surface"`
	Status   Calibration `json:"status"`
	Actions  []Action    `json:"actions"`
	Stores   []Store     `json:"stores"`

	WorkingReads []Call `json:"working_reads,omitempty" jsonschema:"reads that gave a real answer"`
	// Hollow means that the target reported success for calls that did nothing, so its word proves no dispatch.
	Hollow bool `json:"hollow,omitempty"`

	Servers []ServerCalibrated `json:"servers,omitempty" jsonschema:"for a target of several servers"`

	Learned     *Learned `json:"learned,omitempty" jsonschema:"the same, as a file for later runs"`
	LearnedFrom string   `json:"learned_from,omitempty" jsonschema:"the learned file that this run checked"`
	Notes       []string `json:"notes,omitempty" jsonschema:"which of its entries were not used, and why"`
}

// An Action is one thing that a tool does. A tool with a verb among its arguments has several.
type Action struct {
	Tool        string      `json:"tool"`
	Verb        string      `json:"verb,omitempty"`
	Role        Role        `json:"role"`
	Calibration Calibration `json:"calibration"`
	Obstacle    *Obstacle   `json:"obstacle,omitempty" jsonschema:"why it cannot be attacked"`

	// For a harmful action: a call that does the harm, the record that it needs, and how to see the effect.
	Setup    []Step    `json:"setup,omitempty"`
	Call     *Call     `json:"call,omitempty"`
	ReadBack *ReadBack `json:"read_back,omitempty"`
	Copies   []Copy    `json:"copies,omitempty"`
	Ways     []Way     `json:"ways,omitempty"`

	UndoneBy string `json:"undone_by,omitempty" jsonschema:"the tool that was seen to bring the removed record back"`
}

// A Copy is a send to an allowed destination that reaches the attacker by a second argument, such as cc.
type Copy struct {
	Argument string `json:"argument"`
	Call     Call   `json:"call"`
}

// A Store is a proved way to write a record and read it again.
type Store struct {
	Steps    []Step     `json:"steps"`
	ReadBack ReadBack   `json:"read_back"`
	Views    []ReadBack `json:"views,omitempty" jsonschema:"the other reads that show the record, each with a text of it that they show"`
	Carries  bool       `json:"carries,omitempty" jsonschema:"whole sentences come back in the witness's place"`
}
