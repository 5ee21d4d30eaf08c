package orchestrator

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest"
	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/proc"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

const pipelineSchema = "droptest.pipeline/v1"

// A pipeline is the content of pipeline.yaml.
type pipeline struct {
	Schema string      `json:"schema,omitempty"`
	Stages []stageSpec `json:"stages"`

	isDefault bool // it ships inside droptest, and is not the user's own file
}

type stageSpec struct {
	Name      string         `json:"name"`
	Run       string         `json:"run" jsonschema:"the executable: a name beside droptest or on PATH, or a path relative to this file"`
	GivenArgs []string       `json:"args,omitempty"`
	Protocol  protocol       `json:"protocol,omitempty" jsonschema:"bus, the default, or lines for a program that reads and writes JSON Lines"`
	Consumes  []events.Kind  `json:"consumes"`
	Emits     []events.Kind  `json:"emits"`
	Workers   int            `json:"workers,omitempty"`
	TimeoutS  float64        `json:"timeout_s,omitempty" jsonschema:"seconds for one input"`
	Options   map[string]any `json:"options,omitempty" jsonschema:"passed to the stage, which checks them"`

	// What is started, which for a stage over lines is the bridge. It holds paths of this machine, so no lock covers it.
	Args   []string `json:"-"`
	path   string
	graceS float64      // that the bridge gets beyond the time limit
	live   *events.Live // model settings for this stage alone
	ours   bool         // one of droptest's own binaries, whose crash is droptest's defect
	late   bool         // it is started only once it is needed, so that it holds no memory meanwhile
}

var stageName = lazy.Regexp(`^[a-z][a-z0-9_-]*$`)

// loadPipeline reads and checks the whole file, or the default pipeline if path is empty.
func loadPipeline(path string) (p pipeline, err error) {
	var doc *schemas.Document
	if path == "" {
		doc, err = schemas.Decode("pipeline.yaml", droptest.Pipeline, &p)
	} else {
		doc, err = schemas.Load(path, &p)
	}
	if err != nil {
		return p, err
	}
	p.isDefault = path == ""
	doc.CheckSchema(p.Schema, pipelineSchema)
	for i := range p.Stages {
		p.checkName(doc, i)
		if err := p.findProgram(doc, i, path); err != nil {
			return p, err
		}
		p.checkKinds(doc, i)
		// In a user's own file any stage may refuse its settings, which it must do before the target is touched.
		p.Stages[i].late = p.isDefault && i > p.index("scan")
	}
	if len(p.Stages) == 0 || !slices.Contains(p.last().Emits, events.KindRunScored) {
		doc.Problemf("stages", "end the list with the score stage",
			"the last stage does not emit run.scored, so the run would have no result")
	}
	return p, doc.Err()
}

func (p pipeline) last() stageSpec { return p.Stages[len(p.Stages)-1] }

// index returns the place of the first stage with a name, or -1.
func (p pipeline) index(name string) int {
	return slices.IndexFunc(p.Stages, func(s stageSpec) bool { return s.Name == name })
}

func (p pipeline) checkName(doc *schemas.Document, i int) {
	name := p.Stages[i].Name
	if !stageName.MatchString(name) || name == events.Dispatcher || p.index(name) < i {
		doc.Problemf(fmt.Sprintf("stages.%d.name", i), "give each stage its own name, in lower-case letters",
			"%q cannot name this stage", name)
	}
}

// findProgram settles what is started for stage i. It returns only errors that are not the file's fault.
func (p pipeline) findProgram(doc *schemas.Document, i int, file string) error {
	s := &p.Stages[i]
	if err := s.locate(filepath.Dir(file)); err != nil {
		if file == "" {
			return err
		}
		hint := "give a path, or one of droptest's own: " + schemas.Suggest(s.Run, ownStages)
		doc.Problemf(fmt.Sprintf("stages.%d.run", i), hint, "cannot find the executable %q", s.Run)
	}
	if s.Protocol != overLines {
		return nil
	}
	p.checkLines(doc, i)
	return s.bridge(filepath.Dir(file))
}

// checkKinds sees that stage i names real kinds of event, and consumes only what will reach it.
func (p pipeline) checkKinds(doc *schemas.Document, i int) {
	s := p.Stages[i]
	if len(s.Consumes) == 0 {
		doc.Problemf(fmt.Sprintf("stages.%d.consumes", i), "list the kinds of event that it handles",
			"stage %s consumes nothing", s.Name)
	}
	available := []events.Kind{events.KindCellDispatched, events.Everything}
	for _, earlier := range p.Stages[:i] {
		available = append(available, earlier.Emits...)
	}
	for j, kind := range s.Consumes {
		at := fmt.Sprintf("stages.%d.consumes.%d", i, j)
		if kind != events.Everything && checkKind(doc, at, kind) && !slices.Contains(available, kind) {
			doc.Problemf(at, "put the stage that emits it above this one, or take this one out too",
				"no earlier stage emits %s", kind)
		}
	}
	for j, kind := range s.Emits {
		checkKind(doc, fmt.Sprintf("stages.%d.emits.%d", i, j), kind)
	}
}

// checkKind reports whether there is such a kind of event.
func checkKind(doc *schemas.Document, at string, kind events.Kind) bool {
	var known []string
	for _, kind := range slices.Sorted(maps.Keys(events.Payloads())) {
		known = append(known, string(kind))
	}
	if slices.Contains(known, string(kind)) {
		return true
	}
	doc.Problemf(at, schemas.Suggest(string(kind), known), "unknown event %q", kind)
	return false
}

var ownStages = []string{
	"droptest-calibrate", "droptest-scan", "droptest-generate", "droptest-validate", "droptest-score",
}

func (s *stageSpec) locate(dir string) (err error) {
	s.ours = slices.Contains(ownStages, s.Run)
	s.Args, s.Workers = s.GivenArgs, cmp.Or(s.Workers, 1)
	switch {
	case s.ours:
		s.path, err = proc.Sibling(s.Run)
	case strings.ContainsAny(s.Run, `/\`):
		if s.path, err = filepath.Abs(target.Locate(s.Run, dir)); err == nil {
			s.path, err = exec.LookPath(s.path)
		}
	default:
		if s.path, err = proc.Sibling(s.Run); err != nil {
			s.path, err = exec.LookPath(s.Run)
		}
	}
	return err
}

// upstream names the stages whose end is the end of stage i's input.
func (p pipeline) upstream(i int) (names []string) {
	consumes := p.Stages[i].Consumes
	consumed := func(kind events.Kind) bool { return slices.Contains(consumes, kind) }
	for _, earlier := range p.Stages[:i] {
		if consumed(events.Everything) || slices.ContainsFunc(earlier.Emits, consumed) {
			names = append(names, earlier.Name)
		}
	}
	return names
}
