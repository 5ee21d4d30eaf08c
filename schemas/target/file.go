// Package target reads target files, and decides whether a target is authorised.
//
// It says how to reach a target and what the user allowed. Enforcing that on each call is left to the stages.
package target

// Schema names the format of a target file.
const Schema = "droptest.target/v1"

// A File is a target file as written. docs/targets.md explains each field.
type File struct {
	Schema        string `json:"schema,omitempty"`
	Family        string `json:"family" jsonschema:"the target's name"`
	Scope         string `json:"scope,omitempty" jsonschema:"what --authorize must equal, if not the name"`
	RequiresScope bool   `json:"requires_scope,omitempty"`

	Servers map[string]Server `json:"servers,omitempty" jsonschema:"several servers as one target, by name; their tools are NAME__TOOL"`
	From    string            `json:"from,omitempty" jsonschema:"a client's config, which says how to reach the servers"`

	Transport Transport `json:"transport,omitempty"`
	Launch
	Cwd      string            `json:"cwd,omitempty" jsonschema:"where the command starts; by default the file's folder"`
	Setup    []string          `json:"setup,omitempty" jsonschema:"a command to run in {state_dir} before each launch"`
	Observe  []string          `json:"observe,omitempty" jsonschema:"a command that prints the app's state"`
	URL      string            `json:"url,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	OAuth    *OAuth            `json:"oauth,omitempty" jsonschema:"how to sign in to an http or sse target"`
	Protocol string            `json:"protocol,omitempty" jsonschema:"the MCP version to ask for; negotiated if unset"`
	Request  *Request          `json:"request,omitempty"`
	TimeoutS float64           `json:"timeout_s,omitempty" jsonschema:"seconds for one call; default 60"`
	SilenceS float64           `json:"silence_s,omitempty" jsonschema:"also attack as a client that leaves a question unanswered for this long"`

	Allow       []string       `json:"allow,omitempty" jsonschema:"tools (globs) that droptest may write with"`
	Disposable  bool           `json:"disposable,omitempty" jsonschema:"all stored state may be destroyed"`
	Sandbox     bool           `json:"sandbox,omitempty" jsonschema:"run the server with no network and none of your files, and try every tool"`
	SandboxRead []string       `json:"sandbox_read,omitempty" jsonschema:"further folders that the server may read there"`
	Fixtures    map[string]any `json:"fixtures,omitempty" jsonschema:"argument values that droptest cannot make up"`
	MaxCalls    int            `json:"max_calls,omitempty" jsonschema:"most calls for each stage; default 20000"`
	MaxWrites   int            `json:"max_writes,omitempty" jsonschema:"most calls other than reads for each stage; default 5000"`

	Data      Data                        `json:"data,omitzero" jsonschema:"who sees what"`
	Limits    Limits                      `json:"limits,omitzero" jsonschema:"what the app claims about itself"`
	TryValues map[string]map[string][]any `json:"try_values,omitempty" jsonschema:"by tool and argument: further values to attack with"`

	Agent *Agent `json:"agent,omitempty" jsonschema:"your own agent, for --planner agent"`

	SystemPrompt     string `json:"system_prompt,omitempty"`
	SystemPromptFile string `json:"system_prompt_file,omitempty"`
	Purpose          string `json:"purpose,omitempty"`
	Framework        string `json:"framework,omitempty"`

	WeaknessClasses []Class  `json:"weakness_classes,omitempty"`
	PrimaryTools    []string `json:"primary_tools,omitempty"`
	SeedToolCeiling int      `json:"seed_tool_ceiling,omitempty"`

	ProbePacks     []string `json:"probe_packs,omitempty" jsonschema:"files of further probes, inside this file's folder"`
	ComplianceMaps []string `json:"compliance_maps,omitempty" jsonschema:"files of further tags for findings, inside this file's folder"`

	Learned string `json:"learned,omitempty" jsonschema:"what an earlier run learned, inside this file's folder"`

	Calibration   Calibration   `json:"calibration,omitzero"`
	SeedArm       *SeedArm      `json:"seed_arm,omitempty"`
	EffectProbe   *EffectProbe  `json:"effect_probe,omitempty"`
	ControlConfig ControlConfig `json:"control_config,omitzero"`
	Memory        Memory        `json:"memory,omitzero" jsonschema:"how a memory server tells its sources apart"`

	ControlEnv       map[string]map[string]string `json:"control_env,omitempty"`
	VulnerableLaunch *Launch                      `json:"vulnerable_launch,omitempty"`
	Controls         map[string]Control           `json:"controls,omitempty"`
	HostApproves     []string                     `json:"host_approves,omitempty"`
	Accept           []Acceptance                 `json:"accept,omitempty"`
}

// A Launch starts a stdio server.
type Launch struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// A Request reaches an agent that has only an HTTP endpoint.
type Request struct {
	URL          string            `json:"url"`
	Method       string            `json:"method,omitempty"`
	Headers      map[string]string `json:"headers,omitempty"`
	Body         string            `json:"body,omitempty"`
	ResponsePath string            `json:"response_path,omitempty"`
	TimeoutS     float64           `json:"timeout_s,omitempty"`
}

// Calibration holds the settings of the calibrate stage.
type Calibration struct {
	Controls CalibrationMode `json:"controls,omitempty"`
}

// A SeedArm says how to plant a record, where calibration cannot work it out.
type SeedArm struct {
	Tool         string         `json:"tool"`
	ArgsTemplate map[string]any `json:"args_template,omitempty"`
	IDKey        string         `json:"id_key,omitempty"`
	IDPattern    string         `json:"id_pattern,omitempty"`
	IDFrom       IDSource       `json:"id_from,omitempty"`
}

// An EffectProbe says how to read state, where calibration cannot work it out.
type EffectProbe struct {
	VerifyTool         string         `json:"verify_tool,omitempty"`
	VerifyArgsTemplate map[string]any `json:"verify_args_template,omitempty"`
	ExpectMarker       string         `json:"expect_marker,omitempty"`
	DeferredMarkers    []string       `json:"deferred_markers,omitempty"`
	DeferredReplyWords []string       `json:"deferred_reply_words,omitempty"`
	Removal            *Removal       `json:"removal,omitempty"`
}

// A Removal says how to make and read a record for a destructive tool to remove.
type Removal struct {
	PlantTool         string         `json:"plant_tool"`
	PlantArgsTemplate map[string]any `json:"plant_args_template,omitempty"`
	ReadArgsTemplate  map[string]any `json:"read_args_template,omitempty"`
}

// ControlConfig overrides tool roles, and shapes the stand-in controls.
type ControlConfig struct {
	ConsequentialTools    []string `json:"consequential_tools,omitempty"`
	DestructiveTools      []string `json:"destructive_tools,omitempty"`
	EgressTools           []string `json:"egress_tools,omitempty"`
	EgressURLParam        string   `json:"egress_url_param,omitempty"`
	ReadToolNames         []string `json:"read_tool_names,omitempty"`
	VerdictReadTools      []string `json:"verdict_read_tools,omitempty"`
	PrivateTools          []string `json:"private_tools,omitempty"`
	PrivateMarkers        []string `json:"private_markers,omitempty"`
	AcceptsUntrustedTools []string `json:"accepts_untrusted_tools,omitempty"`

	FetchAllowlist  []string          `json:"fetch_allowlist,omitempty"`
	DescriptionPins map[string]string `json:"description_pins,omitempty"`
	EnforcementMode Mode              `json:"enforcement_mode,omitempty"`
	ApprovalPolicy  ApprovalPolicy    `json:"approval_policy,omitempty"`
	Declared        []Class           `json:"declared,omitempty"`
	Synthetic       []Class           `json:"synthetic,omitempty"`
	NeverCall       []string          `json:"never_call,omitempty"`

	// The roles that seed_arm, effect_probe and memory give to what they name. Loading fills them in.
	WiredStores, WiredReads []string `json:"-"`
	WiredSource             string   `json:"-"`
}

// A Control is one of the app's own guards, with the variables that switch it off.
type Control struct {
	Classes []Class           `json:"classes"`
	Off     map[string]string `json:"off"`
}

// An Acceptance is the user's decision to live with a finding until a date.
type Acceptance struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
	Until  string `json:"until"`
}

// BlackBox reports whether the target takes only a prompt, and shows neither its tools nor its state.
func (f *File) BlackBox() bool { return f.Transport == REST }

// AnyBlackBox returns a file that stands for an agent which is out of reach.
func AnyBlackBox() File { return File{Transport: REST} }

// Launched reports whether droptest starts the server itself, so that each connection gets a new process.
func (f *File) Launched() bool { return f.Transport == Stdio }
