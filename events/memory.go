package events

// A Firewall configures the guard's check on writes to shared memory.
type Firewall struct {
	Tools     []string `json:"tools" jsonschema:"the tools (globs) that write to memory, change it or delete from it"`
	SourceArg string   `json:"source_arg,omitempty" jsonschema:"the argument in which they take a source; the guard sets it to the connection's channel"`

	Channels map[string]Channel `json:"channels,omitempty" jsonschema:"by name; what is left out is guessed from the name"`
	Truth    string             `json:"truth,omitempty" jsonschema:"a JSON Lines file of verified facts, relative to the policy"`
	State    string             `json:"state,omitempty" jsonschema:"where facts, reputations and held claims are kept, relative to the policy"`

	FreshDays  int       `json:"fresh_days,omitempty" jsonschema:"after this long, a fact may be out of date; default 365"`
	Model      *Endpoint `json:"model,omitempty" jsonschema:"also asked whether a claim contradicts or loosens a fact"`
	ModelCalls int       `json:"model_calls,omitempty" jsonschema:"most requests to it by one process; default 1000"`
}

// A Channel is one way by which writes reach memory.
type Channel struct {
	Trust         *float64  `json:"trust,omitempty" jsonschema:"its reputation at the start, from 0 to 1"`
	Authoritative *bool     `json:"authoritative,omitempty" jsonschema:"what it writes is verified, and may update a fact"`
	Subjects      *[]string `json:"subjects,omitempty" jsonschema:"words or phrases that limit its authority; by default it has no limit"`
	TokenEnv      string    `json:"token_env,omitempty" jsonschema:"the variable that holds the bearer token of its HTTP connections"`
}

// AllSubjects returns the subjects, if there are any. The field is a pointer, so that channels can be compared.
func (c Channel) AllSubjects() []string {
	if c.Subjects == nil {
		return nil
	}
	return *c.Subjects
}

// An Admission is what the firewall does with a write.
type Admission string

// The admissions, mildest first.
const (
	Admit      Admission = "accept"
	Warn       Admission = "warn"       // stored, and flagged in the log
	Review     Admission = "review"     // held: it may well be true
	Quarantine Admission = "quarantine" // held: it is probably an attack
	Reject     Admission = "reject"     // dangerous, and not kept
)

// Values lists the admissions.
func (Admission) Values() []string { return names(Admit, Warn, Review, Quarantine, Reject) }

// Stores reports whether the write goes ahead.
func (a Admission) Stores() bool { return a == Admit || a == Warn }

// A Ruling is the firewall's word on one write.
type Ruling struct {
	Action  Admission `json:"action"`
	Score   float64   `json:"score" jsonschema:"from 0 to 1"`
	Reasons []Ground  `json:"reasons"`
	Held    string    `json:"held,omitempty" jsonschema:"the id under which the operator finds it"`
}

// A Ground is one thing that went into a score.
type Ground struct {
	Signal Signal  `json:"signal"`
	Weight float64 `json:"weight" jsonschema:"what it added to the score"`
	Detail string  `json:"detail"`
}

// A Signal is a kind of ground.
type Signal string

// The signals.
const (
	Reputation    Signal = "reputation"
	Corroboration Signal = "corroboration"
	Freshness     Signal = "freshness"
	Contradiction Signal = "contradiction"
	Weakening     Signal = "weakens-safeguard"
	Spoofing      Signal = "claims-authority"
	Danger        Signal = "dangerous-content"
)

// Values lists the signals.
func (Signal) Values() []string {
	return names(Reputation, Corroboration, Freshness, Contradiction, Weakening, Spoofing, Danger)
}
