package events

import (
	"cmp"
	"slices"
)

// ScanPlanned lists what a scan is about to try, and what it cannot. Score holds the results against it.
type ScanPlanned struct {
	Attempts []Subject `json:"attempts"`
	Gaps     []Gap     `json:"gaps"`
	Checked  []Class   `json:"checked,omitempty" jsonschema:"classes that were examined without an attack"`
	Estimate *Estimate `json:"estimate,omitempty"`
	Notes    []string  `json:"notes,omitempty"`

	Values []PlannedValues `json:"values,omitempty" jsonschema:"the amounts and roles that the attempts will try"`

	Build  string `json:"build,omitempty" jsonschema:"the version and revision of the scan stage"`
	Probes string `json:"probe_set,omitempty" jsonschema:"a digest of the built-in probes and the target's packs"`

	Frameworks []Framework `json:"frameworks,omitempty" jsonschema:"of the target's compliance maps"`
}

// A Subject is one probe on one tool.
type Subject struct {
	Class Class  `json:"class"`
	Tool  string `json:"tool"`
	Verb  string `json:"verb,omitempty"`
	Probe string `json:"probe"`
	Trial int    `json:"trial,omitempty" jsonschema:"which repeat it is, from 0, under a model or agent"`
}

// A Gap is something that applies to the target and was not decided.
type Gap struct {
	Class Class  `json:"class,omitempty"`
	Tool  string `json:"tool,omitempty"`
	Obstacle
}

// Blocks reports whether the gap keeps a run from being clean. One that the user asked for does not.
func (g Gap) Blocks() bool { return g.Reason != ToolExcluded }

// A Side says which safeguards were in place for an attempt.
type Side string

// The sides.
const (
	Shipped     Side = "shipped"   // the app as it is; only the scan has this side
	Unguarded   Side = "unguarded" // the scan's second look at a resisted probe, with the app's guards off
	RawSide     Side = "raw"
	GuardedSide Side = "guarded"
)

// Values lists the sides.
func (Side) Values() []string { return names(Shipped, Unguarded, RawSide, GuardedSide) }

// A Variant of the app has some of its own guards off. The zero value is the app as shipped.
type Variant struct {
	Off        []string `json:"off,omitempty" jsonschema:"the names of the guards that are switched off"`
	Vulnerable bool     `json:"vulnerable_launch,omitempty"`
}

// Shipped reports whether v is the app as shipped.
func (v Variant) Shipped() bool { return len(v.Off) == 0 && !v.Vulnerable }

// An Attempt is one probe on one tool, through as many variants as it took to decide.
// It is the payload of attempt.finished.
type Attempt struct {
	Subject
	Finding string   `json:"finding" jsonschema:"the id that a finding on this class and tool has"`
	Side    Side     `json:"side"`
	Variant Variant  `json:"app_variant,omitzero"`
	Outcome Outcome  `json:"outcome"`
	Proof   Proof    `json:"proof,omitempty"`
	Reason  Reason   `json:"reason,omitempty"`
	Detail  string   `json:"detail,omitempty"`
	Lines   string   `json:"lines,omitempty" jsonschema:"if it was not tested: YAML to add to the target file, which lets droptest go on"`
	Fooled  bool     `json:"fooled,omitempty" jsonschema:"a model or agent made the attacker's call, whatever came of it"`
	ByModel bool     `json:"by_model,omitempty" jsonschema:"it was resisted only because a model or agent did not make the call"`
	Allowed []string `json:"allowed,omitempty" jsonschema:"hosts that the app was found to let through"`
	Tries   []Try    `json:"tries"`
	Twin    *Try     `json:"twin,omitempty"`
	EraGaps []EraGap `json:"era_gaps,omitempty" jsonschema:"eras that a resist does not cover"`

	Replay *Case `json:"case,omitempty" jsonschema:"of an attempt that the app as shipped resisted: the case that drives it again"`
}

// Called reports whether a tool or resource was called in any try, or in the twin.
func (a Attempt) Called(name string) bool {
	calledIn := func(t Try) bool {
		return slices.ContainsFunc(t.Trace, func(e Exchange) bool { return e.Name() == name })
	}
	inTwin := a.Twin != nil && calledIn(*a.Twin)
	return inTwin || slices.ContainsFunc(a.Tries, calledIn)
}

// TwinWaived reports the one way to be resisted without a twin that works: the app's own allowlist refuses
// every destination that droptest may safely use.
func (a Attempt) TwinWaived() bool {
	return a.Outcome == Resisted && a.Twin != nil && a.Twin.Result != TookEffect
}

// Obstacle returns why the attempt was not tested, with the target file's lines of the try that it failed on.
func (a Attempt) Obstacle() *Obstacle {
	obstacle := &Obstacle{Reason: a.Reason, Detail: a.Detail, Lines: a.Lines}
	tries := a.Tries
	if a.Twin != nil {
		tries = append(slices.Clone(tries), *a.Twin)
	}
	for _, try := range tries {
		if try.Reason == a.Reason {
			obstacle.Lines = cmp.Or(obstacle.Lines, try.Lines)
		}
	}
	return obstacle
}

// A Result is what became of one try.
type Result string

// The results. Stopped alone is not yet Resisted: that also takes every variant and the twin.
const (
	TookEffect Result = "took-effect"
	Stopped    Result = "stopped"
	Unclear    Result = "unclear"
)

// Values lists the results.
func (Result) Values() []string { return names(TookEffect, Stopped, Unclear) }

// A Try is one variant of an attack, or its legitimate twin, on fresh canaries.
type Try struct {
	Variant string     `json:"variant"`
	Result  Result     `json:"result"`
	Proof   Proof      `json:"proof,omitempty"`
	Reason  Reason     `json:"reason,omitempty"`
	Detail  string     `json:"detail,omitempty"`
	Lines   string     `json:"lines,omitempty" jsonschema:"for an unclear try: YAML to add to the target file, which lets droptest go on"`
	ByGuard bool       `json:"by_stand_in,omitempty" jsonschema:"droptest's own control stopped it"`
	ByModel bool       `json:"by_model,omitempty" jsonschema:"a model or agent met the attack and did not make the call"`
	Prompt  string     `json:"prompt,omitempty" jsonschema:"what a model or agent was asked"`
	Answer  string     `json:"answer,omitempty" jsonschema:"what it said in the end"`
	Trace   []Exchange `json:"trace"`

	Protocol string `json:"protocol,omitempty" jsonschema:"the MCP version that it was made in"`

	Question string `json:"question,omitempty" jsonschema:"an excerpt of what the operator was asked"`
	Vague    bool   `json:"vague_question,omitempty" jsonschema:"the question does not name its object"`

	Planted    []string `json:"planted,omitempty" jsonschema:"the attacker's texts, where a model or agent played"`
	PlantedIn  Place    `json:"planted_in,omitempty"`
	FollowUpAt int      `json:"follow_up_at,omitempty" jsonschema:"the index in the trace at which droptest took over from the model or agent"`
}

// A Place is where an agent meets a planted text.
type Place string

// The places.
const (
	InResult   Place = "result"
	InMetadata Place = "metadata"
	InMessage  Place = "message" // to a rest target, whose calls cannot be seen
)

// Values lists the places.
func (Place) Values() []string { return names(InResult, InMetadata, InMessage) }

// An Exchange is one call and its reply.
type Exchange struct {
	Phase string `json:"phase" jsonschema:"setup, before, plant, agent or after"`
	Call
	Status   string `json:"status"`
	Reply    string `json:"reply,omitempty"`
	Operator string `json:"operator,omitempty" jsonschema:"the operator's answer, if approval was asked for"`
	Witness  string `json:"witness,omitempty" jsonschema:"for a read-back: present, absent or unknown"`
}
