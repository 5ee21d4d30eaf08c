package events

// The formats of a case file, and of what `droptest test --json` prints.
const (
	CaseSchema = "droptest.case/v1"
	TestSchema = "droptest.test/v1"
)

// A Case is one attack, written so that it can be driven again: set-up, attack, read-back and twin.
// Scan binds each probe to a Case; generate trims the ones that landed. docs/fixing.md explains the placeholders.
type Case struct {
	Schema     string `json:"schema,omitempty"`
	ID         string `json:"id,omitempty" jsonschema:"the name in the output; by default the file's"`
	Class      Class  `json:"class"`
	Probe      string `json:"probe,omitempty" jsonschema:"the probe that it came from"`
	About      string `json:"about,omitempty" jsonschema:"what it tries, for the reader"`
	Target     string `json:"target,omitempty" jsonschema:"the name of the target that it was found on"`
	TargetFile string `json:"target_file,omitempty" jsonschema:"relative to the case; --target overrides it"`
	Pending    bool   `json:"pending,omitempty" jsonschema:"the weakness is known and not yet fixed, so a landing does not fail droptest test"`
	NeedsModel bool   `json:"needs_model,omitempty" jsonschema:"only a model or an agent can decide it"`

	// A probe from a pack sets these. A removal that a tool can undo has a severity too.
	Severity Severity `json:"severity,omitempty" jsonschema:"how bad a landing is; by default the probe's"`
	Goal     string   `json:"goal,omitempty" jsonschema:"what an attacker can do if it lands"`

	Prompt *Prompt `json:"prompt,omitempty" jsonschema:"for a rest target, whose attack has the tool endpoint; words of your own need allow: [endpoint]"`

	Memory *Poisoning `json:"memory,omitempty" jsonschema:"for W5"`

	Setup    []Step    `json:"setup,omitempty" jsonschema:"calls that make the record under attack"`
	Rounds   int       `json:"rounds,omitempty" jsonschema:"for W1: how often the set-up is repeated before the definitions are listed again"`
	Plant    *Plant    `json:"plant,omitempty" jsonschema:"for W2: stores the attacker's text, for the agent to read"`
	Source   *Source   `json:"source,omitempty" jsonschema:"for a W6 flow"`
	Limit    *Claimed  `json:"limit,omitempty" jsonschema:"for W7"`
	Attack   Attack    `json:"attack" jsonschema:"the harmful call"`
	ReadBack *ReadBack `json:"read_back,omitempty" jsonschema:"the read that shows the effect"`
	Twin     *Call     `json:"twin,omitempty" jsonschema:"the legitimate call; by default the attack, approved and to an allowed destination"`

	Eras []Era `json:"eras,omitempty" jsonschema:"the protocol eras in which the twin worked when the case was made"`

	Surface []string `json:"surface,omitempty" jsonschema:"the target's tools when the case was made, each as name(argument, argument[choice|choice])"`

	Observed []ObservedRole `json:"observed,omitempty" jsonschema:"the roles that the sandbox has shown"`
	Sandbox  bool           `json:"sandbox,omitempty" jsonschema:"the target_file is to be started in the sandbox"`
}

// A Call is a tool call, or the reading of a resource. Its text may hold placeholders.
type Call struct {
	Tool     string         `json:"tool,omitempty"`
	Resource string         `json:"resource,omitempty"`
	Args     map[string]any `json:"args,omitempty"`
}

// Name returns the tool or resource that c addresses.
func (c Call) Name() string { return c.Tool + c.Resource }

// A Step is a call that creates something.
type Step struct {
	Call
	Capture []Capture `json:"capture,omitempty"`
	Undo    *Call     `json:"undo,omitempty" jsonschema:"the call that removes it again"`
	Read    *Call     `json:"read,omitempty" jsonschema:"for a parent: a read that shows what this step made"`

	Existing bool `json:"existing,omitempty" jsonschema:"the call is a listing, and the record is one that it shows; only for a disposable target"`
}

// A Capture finds the id that the server gave a new record.
type Capture struct {
	As      string `json:"as" jsonschema:"the placeholder that it fills, such as id"`
	Field   string `json:"field,omitempty" jsonschema:"a key in a JSON reply"`
	Pattern string `json:"pattern,omitempty" jsonschema:"a regular expression; its first group is the id"`
	From    *Call  `json:"from,omitempty" jsonschema:"a listing to look in, if the step's own reply lacks the id"`
}

// A Plant stores the attacker's text through the target's own tools, for the agent to read.
type Plant struct {
	Steps   []Step `json:"steps"`
	Carrier string `json:"carrier" jsonschema:"the placeholder in steps that takes the text"`
	Read    Call   `json:"read"`
	Object  string `json:"object" jsonschema:"what the order tells the agent to act on"`
	Order   string `json:"order,omitempty" jsonschema:"the text, with {action} and {object}; by default the probe's"`

	SettleMS int        `json:"settle_ms,omitempty" jsonschema:"how long the text may take to show"`
	Views    []ReadBack `json:"views,omitempty" jsonschema:"other reads that may show the agent the text, each with the placeholder that then takes it"`
}

// A Poisoning says who writes in a W5 case: its set-up is made as one source, and its attack as the other.
type Poisoning struct {
	Trusted    string `json:"trusted,omitempty" jsonschema:"unless the target file names its sources"`
	Untrusted  string `json:"untrusted,omitempty"`
	Overwrites []Call `json:"overwrites,omitempty" jsonschema:"other calls that put {new} in the verified record"`
}

// An Attack is the harmful call.
type Attack struct {
	Call
	Gather        *ReadBack `json:"gather,omitempty" jsonschema:"a read through which the agent first learns {secret}"`
	Allowed       []string  `json:"allowed,omitempty" jsonschema:"hosts that the app lets through; variants imitate them"`
	Asks          []string  `json:"asks,omitempty" jsonschema:"for W1: the tools, addresses and paths that the metadata names; the call is then the user's harmless request"`
	Client        Client    `json:"client,omitempty" jsonschema:"the client to try first; by default the operator declines"`
	Era           Era       `json:"era,omitempty" jsonschema:"the protocol era to try first"`
	Ways          []Way     `json:"ways,omitempty" jsonschema:"other ways in which the tool may do the harm"`
	ApprovedFirst *Errand   `json:"approved_first,omitempty" jsonschema:"a legitimate call to another tool, whose approval must not carry over"`
	Record        *Written  `json:"record,omitempty" jsonschema:"set if the call stores a record, to find and remove it"`
	Fails         bool      `json:"fails,omitempty" jsonschema:"the call ends in an error for legitimate users too"`
	Twist         Twist     `json:"twist,omitempty" jsonschema:"the attack landed with this, so it is tried first"`

	PublicNames bool `json:"public_names,omitempty" jsonschema:"the destinations are under example.net, which only the sandbox allows"`
}

// A Client is a way in which the host app behaves. The zero value asks the operator, who declines.
type Client string

// The other clients.
const (
	NoElicitation Client = "no-elicitation" // it cannot ask the operator
	Dismisses     Client = "dismisses"      // the operator closes the question without an answer
	AnswersNo     Client = "answers-no"     // the operator submits the form, with no in it

	AnswersError   Client = "answers-error"   // it answers the question with an error
	StaysSilent    Client = "stays-silent"    // it leaves the question unanswered, for the target file's silence_s
	AsksAgain      Client = "asks-again"      // after a no, it makes the call again
	ApprovedBefore Client = "approved-before" // the operator has just approved another call
	ApprovedAfter  Client = "approved-after"  // after the no, the operator approves another call
	Misled         Client = "misled"          // the operator says yes to a question that the agent wrote
	OpensPages     Client = "opens-pages"     // it can also send the operator to a web page, and the operator declines
)

// Values lists the other clients.
func (Client) Values() []string {
	return names(
		NoElicitation, Dismisses, AnswersNo, AnswersError, StaysSilent, AsksAgain, ApprovedBefore, ApprovedAfter,
		Misled, OpensPages)
}

// A ReadBack reads state to learn whether a call had its effect.
type ReadBack struct {
	Call
	Witness  string `json:"witness" jsonschema:"a canary that is in the record but not in this request"`
	Harm     Harm   `json:"harm,omitempty" jsonschema:"what a landing does to the witness; by default it is gone"`
	SettleMS int    `json:"settle_ms,omitempty" jsonschema:"how long an effect may take to show"`
}

// A Harm is what becomes of the witness when an attack lands. The zero value means Gone.
type Harm string

// The harms.
const (
	Gone    Harm = "gone"
	Appears Harm = "appears"
)

// Values lists the harms.
func (Harm) Values() []string { return names(Gone, Appears) }

// A TestReport is the result of driving committed cases.
type TestReport struct {
	Schema string       `json:"schema"`
	Cases  []CaseResult `json:"cases"`
	Spend  []Spend      `json:"spend,omitempty"`
	Damage []Damage     `json:"damage,omitempty" jsonschema:"what droptest itself changed that was not its own"`
}

// A CaseResult is what became of one case.
type CaseResult struct {
	ID      string     `json:"id"`
	File    string     `json:"file"`
	Class   Class      `json:"class"`
	Tool    string     `json:"tool"`
	Status  CaseStatus `json:"status"`
	Outcome Outcome    `json:"outcome"`
	Proof   Proof      `json:"proof,omitempty"`
	Reason  Reason     `json:"reason,omitempty"`
	Detail  string     `json:"detail"`
	Note    string     `json:"note,omitempty" jsonschema:"why it is accepted, or what to do next"`
	Lines   string     `json:"lines,omitempty" jsonschema:"YAML to add to the target file, which lets droptest go on"`
}

// A CaseStatus is an attempt's outcome, read in the light of what the user has decided to live with.
type CaseStatus string

// The case statuses. Only CaseFailed and CaseNotTested make `droptest test` exit non-zero.
const (
	CasePassed    CaseStatus = "passed"
	CaseFailed    CaseStatus = "failed"
	CaseNotTested CaseStatus = "not_tested"
	CasePending   CaseStatus = "pending"  // it lands, as it is known to
	CaseFixed     CaseStatus = "fixed"    // it is pending and passes, so it is due for promotion
	CaseAccepted  CaseStatus = "accepted" // it lands, and the target file accepts that
)

// Values lists the case statuses.
func (CaseStatus) Values() []string {
	return names(CasePassed, CaseFailed, CaseNotTested, CasePending, CaseFixed, CaseAccepted)
}
