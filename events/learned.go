package events

// LearnedSchema names the format of a learned file.
const LearnedSchema = "droptest.model/v1"

// Learned is what calibration found out, as call templates that a person can correct. A later run tries them first,
// and puts them through the same checks as its own guesses. docs/targets.md explains each field.
type Learned struct {
	Schema       string          `json:"schema,omitempty"`
	Stores       []LearnedStore  `json:"stores,omitempty"`
	Actions      []LearnedAction `json:"actions,omitempty"`
	WorkingReads []Call          `json:"working_reads,omitempty" jsonschema:"reads that gave a real answer"`
	Tools        []LearnedTool   `json:"tools,omitempty" jsonschema:"the definitions that the entries were learned from"`

	Observed []ObservedRole `json:"observed,omitempty" jsonschema:"the roles that the sandbox has shown"`
	Sandbox  bool           `json:"sandbox,omitempty" jsonschema:"it was learned there, so an entry with {state_dir} may be skipped"`
}

// A LearnedStore is a way to write a record and read it again.
type LearnedStore struct {
	Steps    []Step   `json:"steps"`
	ReadBack ReadBack `json:"read_back"`
	SeenBy   []string `json:"seen_by,omitempty" jsonschema:"the reads that show the record; all are tried if unset"`
}

// A LearnedAction is a call that does harm, with the record that it needs and the read that shows the effect.
type LearnedAction struct {
	Tool        string      `json:"tool"`
	Verb        string      `json:"verb,omitempty"`
	Role        Role        `json:"role,omitempty" jsonschema:"what the run saw; only the target file can give a role"`
	Calibration Calibration `json:"calibration,omitempty" jsonschema:"what the run saw; each run proves it anew"`
	Gap         Reason      `json:"gap,omitempty" jsonschema:"why the run could not attack it"`

	Setup    []Step    `json:"setup,omitempty"`
	Call     *Call     `json:"call,omitempty"`
	ReadBack *ReadBack `json:"read_back,omitempty"`
}

// A LearnedTool lets a later run tell that a tool has changed.
type LearnedTool struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}
