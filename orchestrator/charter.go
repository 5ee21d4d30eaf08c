package orchestrator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/prereg"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// A charter is all that a worker's own operator lets it do. No message on the bus can add to it.
type charter struct {
	pipeline  pipeline
	authorize []string
	targets   []target.Ref // with their digests
	endpoints []string
}

func (c workerCmd) charter() (*charter, error) {
	p, err := loadPipeline(c.Pipeline)
	ch, problems := &charter{pipeline: p, authorize: c.Authorize, endpoints: c.ModelURL}, []error{err}
	for _, file := range c.Files {
		refs := []target.Ref{{File: file}}
		if isPreregistration(file) {
			campaign, err := prereg.Load(file)
			if err != nil {
				problems = append(problems, err)
				continue
			}
			refs = campaign.Targets()
			for _, e := range campaign.Endpoints() {
				ch.endpoints = append(ch.endpoints, e.BaseURL)
			}
		}
		for _, ref := range refs {
			t, err := ref.Open(c.Authorize)
			problems = append(problems, err)
			if err == nil {
				ch.targets = append(ch.targets, t.Ref)
			}
		}
	}
	return ch, errors.Join(problems...)
}

func isPreregistration(file string) bool {
	var keys map[string]any
	_, _ = schemas.Load(file, &keys) // a broken file is reported as the target file that it is taken for
	return keys["cells"] != nil
}

func (c *charter) describe() string {
	names := []string{"the practice apps"}
	for _, ref := range c.targets {
		if !ref.IsReference() && !slices.Contains(names, ref.Name) {
			names = append(names, ref.Name)
		}
	}
	return strings.Join(names, ", ")
}

// admit returns this machine's own form of an offer's target, or why the run may not be made here.
func (c *charter) admit(o offer) (*target.Target, error) {
	ref := o.Cell.Target
	own := slices.IndexFunc(c.targets, func(mine target.Ref) bool { return mine.Digest == ref.Digest })
	switch {
	case o.Version != events.Version || o.Pipeline != schemas.Digest(c.pipeline):
		return nil, errors.New("it has another pipeline, or another version of droptest")
	case ref.File == "" || ref.Grants():
		return nil, errors.New("a worker takes a target and its grants only from its own copy of a target file")
	case own >= 0:
		ref = c.targets[own]
	case ref.IsReference():
		ref = target.Ref{File: ref.File, Digest: ref.Digest}
	case slices.ContainsFunc(c.targets, func(mine target.Ref) bool { return mine.Name == ref.Name }):
		return nil, fmt.Errorf("its copy of the target file of %s differs", ref.Name)
	default:
		return nil, fmt.Errorf("it was given no target file for %s", ref.Name)
	}
	if err := c.admitModels(o.Cell.Live); err != nil {
		return nil, err
	}
	t, err := ref.Open(c.authorize)
	if err != nil {
		return nil, err
	}
	return t, provider.CheckCell(o.Cell, t)
}

// admitModels sees that this machine's key would go only where its operator said.
func (c *charter) admitModels(live *events.Live) error {
	if live == nil {
		return nil
	}
	if live.Record+live.Replay != "" {
		return errors.New("a worker neither records nor replays")
	}
	for _, e := range []*events.Endpoint{live.Model, live.Judge} {
		same := func(allowed string) bool {
			return e.BaseURL != "" && strings.TrimRight(allowed, "/") == strings.TrimRight(e.BaseURL, "/")
		}
		if e != nil && !slices.ContainsFunc(c.endpoints, same) {
			return fmt.Errorf("it was not given --model-url %s", e.BaseURL)
		}
	}
	return nil
}
