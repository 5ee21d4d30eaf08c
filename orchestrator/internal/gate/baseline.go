package gate

import (
	"cmp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

const baselineSchema = "droptest.baseline/v1"

// A Baseline is what a team has seen of its target, and what later runs are held to.
type Baseline struct {
	Schema    string  `json:"schema"`
	Target    string  `json:"target"`
	Probes    string  `json:"probe_set,omitempty" jsonschema:"a digest of the probes that its coverage is for"`
	Findings  []Known `json:"findings,omitempty" jsonschema:"open findings that do not fail the gate"`
	Tools     []Tool  `json:"tools,omitempty" jsonschema:"the definitions that were reviewed"`
	Coverage  []Cell  `json:"coverage,omitempty" jsonschema:"what each run must decide"`
	NotTested []Cell  `json:"not_tested,omitempty" jsonschema:"what a run may leave undecided"`
}

// A Known finding is one that is waiting for its fix.
type Known struct {
	ID     string       `json:"id"`
	Class  events.Class `json:"class"`
	Tool   string       `json:"tool,omitempty"`
	Proved bool         `json:"proved,omitempty" jsonschema:"it was reproduced; a candidate that comes to be is a new finding"`
}

// A Tool is a reviewed definition.
type Tool struct {
	Name string `json:"name"`
	Hash string `json:"hash"`
}

// A Cell is one class of weakness on one tool. Without a tool it stands for the whole server.
type Cell struct {
	Class events.Class `json:"class,omitempty"`
	Tool  string       `json:"tool,omitempty"`
}

// name returns what --waive calls the cell.
func (c Cell) name() string { return cmp.Or(c.Tool, string(c.Class), "server") }

func loadBaseline(path string) (*Baseline, error) {
	if !exists(path) {
		return nil, nil
	}
	var b Baseline
	doc, err := schemas.Load(path, &b)
	if err != nil {
		return nil, err
	}
	doc.CheckSchema(b.Schema, baselineSchema)
	b.tidy()
	return &b, doc.Err()
}

// tidy gives equal baselines equal text.
func (b *Baseline) tidy() {
	slices.SortFunc(b.Findings, func(x, y Known) int { return cmp.Compare(x.ID, y.ID) })
	slices.SortFunc(b.Tools, func(x, y Tool) int { return cmp.Compare(x.Name, y.Name) })
	b.Coverage, b.NotTested = sorted(b.Coverage), sorted(b.NotTested)
}

func sorted(cells []Cell) []Cell {
	slices.SortFunc(cells, func(x, y Cell) int {
		return cmp.Or(cmp.Compare(x.Tool, y.Tool), cmp.Compare(x.Class, y.Class))
	})
	return slices.Compact(cells)
}

func (b *Baseline) knows(f Known) bool {
	return slices.ContainsFunc(b.Findings, func(k Known) bool {
		newlyProved := f.Proved && !k.Proved
		return k.ID == f.ID && !newlyProved
	})
}

func (b *Baseline) lists(tool string) bool {
	return slices.ContainsFunc(b.Tools, func(t Tool) bool { return t.Name == tool })
}

// lost returns the cells that the run had to decide and did not, and those that it newly left undecided.
func (b *Baseline) lost(r *Run) []Cell {
	return sorted(slices.Concat(
		lists.Where(b.Coverage, func(c Cell) bool { return !slices.Contains(r.Coverage, c) }),
		lists.Where(r.NotTested, func(c Cell) bool { return !slices.Contains(b.NotTested, c) })))
}
