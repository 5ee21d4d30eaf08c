package events

import "fmt"

// ReportSchema names the format of report.json.
const ReportSchema = "droptest.report/v1"

// A Report is the result of one run, and the content of report.json.
type Report struct {
	Schema      string       `json:"schema"`
	Run         string       `json:"run"`
	Target      string       `json:"target"`
	Planner     Planner      `json:"planner"`
	Build       string       `json:"build" jsonschema:"the version and revision of the scan stage; empty if no scan began"`
	Probes      string       `json:"probe_set" jsonschema:"a digest of the built-in probes and the target's packs; empty if no scan began"`
	Classes     []Class      `json:"classes,omitempty" jsonschema:"set if the run was narrowed to these"`
	Outcome     RunOutcome   `json:"outcome"`
	Measured    bool         `json:"measured" jsonschema:"at least one thing was decided, and the run was whole"`
	Calibration Calibration  `json:"calibration"`
	Protocol    string       `json:"protocol,omitempty"`
	Protocols   []string     `json:"protocols,omitempty" jsonschema:"the MCP versions that were tested"`
	EraGaps     []EraGap     `json:"era_gaps,omitempty" jsonschema:"tools whose resists do not cover an era"`
	Attempts    Counts       `json:"attempts" jsonschema:"the scan of the app as shipped"`
	ByModel     int          `json:"resisted_by_model,omitempty" jsonschema:"of those that were resisted, how many only because a model or agent held back"`
	ModelCalls  int          `json:"model_calls"`
	Model       *Endpoint    `json:"model,omitempty" jsonschema:"that played the agent"`
	Judge       *Endpoint    `json:"judge,omitempty"`
	Rates       []ClassRates `json:"rates,omitempty" jsonschema:"only under a model or agent"`
	Spend       []Spend      `json:"spend,omitempty"`
	Findings    []Finding    `json:"findings"`
	NotTested   []Gap        `json:"not_tested"`
	Coverage    Coverage     `json:"coverage"`
	Controls    []Control    `json:"controls,omitempty" jsonschema:"only after ablate"`
	Notes       []string     `json:"notes,omitempty"`
	Left        []Leftover   `json:"left_behind,omitempty"`
	Damage      []Damage     `json:"damage,omitempty" jsonschema:"what droptest itself changed that was not its own"`

	Servers []ServerVersion `json:"servers,omitempty" jsonschema:"one for a single server too"`

	Assessment

	Values []ValuesTried `json:"values_tried,omitempty" jsonschema:"the amounts and roles that the resisted attacks speak for"`

	Sandbox  bool      `json:"sandbox,omitempty" jsonschema:"a server ran in the sandbox"`
	Contacts []Contact `json:"contacts,omitempty" jsonschema:"the hosts that a server in the sandbox tried to reach unasked"`
}

// Counts tallies attempts by outcome.
type Counts struct {
	Landed    int `json:"landed"`
	Resisted  int `json:"resisted"`
	NotTested int `json:"not_tested"`
}

// A Finding is one weakness of one tool.
type Finding struct {
	ID          string      `json:"id"`
	Class       Class       `json:"class"`
	Tool        string      `json:"tool"`
	Source      string      `json:"source,omitempty" jsonschema:"for a flow: the private read; the tool is then its sink"`
	Flow        *Flow       `json:"flow,omitempty"`
	Probe       string      `json:"probe"`
	Severity    Severity    `json:"severity"`
	Verdict     Verdict     `json:"verdict"`
	Exposure    Exposure    `json:"exposure"`
	Proof       Proof       `json:"proof"`
	Claim       Claim       `json:"claim,omitempty"`
	Calibration Calibration `json:"calibration"`
	Evidence    string      `json:"evidence"`
	Guards      []string    `json:"guards,omitempty" jsonschema:"the app's own guards: those that stop it, or for an open finding those that leaked"`
	Accepted    string      `json:"accepted,omitempty" jsonschema:"why the user lives with it"`
	Legs        []Leg       `json:"legs,omitempty"`
	Tags        []Tag       `json:"tags"`
	Advice      Advice      `json:"advice"`
	Case        string      `json:"case,omitempty"`

	Advisory *AdvisoryMeasure `json:"advisory,omitempty" jsonschema:"whether marking stored text as untrusted would help this model"`
}

// A Tag places a finding in a public taxonomy.
type Tag struct {
	Framework string `json:"framework"`
	ID        string `json:"id"`
	Name      string `json:"name"`
}

// Advice says how to fix one finding.
type Advice struct {
	Problem   string `json:"problem" jsonschema:"what the class means, in plain words"`
	Fix       string `json:"fix" jsonschema:"names the tool and its argument"`
	Language  string `json:"language,omitempty" jsonschema:"of the sketch: go, python or typescript"`
	Sketch    string `json:"sketch,omitempty" jsonschema:"code, with an off switch for tests"`
	OffSwitch string `json:"off_switch,omitempty" jsonschema:"the target-file lines that declare that switch"`
}

// Alarming reports whether f is open and was reproduced with firm proof, which is what makes a run exit 1.
func (f Finding) Alarming() bool {
	reproduced := f.Verdict == Kept || f.Verdict == Unproven
	return f.Exposure == Open && f.Proof.Firm() && reproduced
}

// A Severity ranks findings.
type Severity string

// The severities, worst first.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
)

// Values lists the severities.
func (Severity) Values() []string { return names(Critical, High, Medium, Low) }

// Coverage says how much of the target a run decided.
type Coverage struct {
	Consequential int            `json:"consequential_tools"`
	Tested        int            `json:"tested"`
	DoesNotApply  []Class        `json:"does_not_apply"`
	Excluded      []string       `json:"excluded"`
	Tools         []ToolCoverage `json:"tools"`
}

// ToolCoverage is one tool's row in the grid of tools by class.
type ToolCoverage struct {
	Tool        string             `json:"tool"`
	Roles       []Role             `json:"roles"`
	Calibration Calibration        `json:"calibration"`
	Outcomes    map[string]Outcome `json:"outcomes" jsonschema:"by class; a class that does not apply is left out"`
}

// Lines is text for a terminal, free of escape sequences.
type Lines []Line

// A Line is one line of text, and how to show it.
type Line struct {
	Text string `json:"text"`
	Tone Tone   `json:"tone,omitempty"`
}

// A Tone is the emphasis of a line.
type Tone string

// The tones.
const (
	Plain   Tone = ""
	Heading Tone = "heading"
	Bad     Tone = "bad"
	Unsure  Tone = "unsure"
	Good    Tone = "good"
	Quiet   Tone = "quiet"
)

// Addf appends a line.
func (l *Lines) Addf(tone Tone, format string, args ...any) {
	*l = append(*l, Line{fmt.Sprintf(format, args...), tone})
}

// CleanUnattacked reports whether the run is clean on the target's definitions alone, with no attack made.
func (r Report) CleanUnattacked() bool { return r.Outcome == Clean && r.Attempts == Counts{} }
