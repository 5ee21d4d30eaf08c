//go:build bench

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A sample is the cost and the peak memory of one size of work.
type sample struct {
	cost
	footprint
}

// growth measures two sizes. The aim is for the ratio of their wall times.
func growth(unit string, small, large int, aim float64, measure func(size int) (cost, error)) ([]figure, error) {
	var samples [2]sample
	for i, size := range []int{small, large} {
		peaks := watch(50 * time.Millisecond)
		c, err := measure(size)
		samples[i] = sample{c, peaks()}
		if err != nil {
			return nil, err
		}
	}
	few, many := samples[0], samples[1]
	name := fmt.Sprintf("%d %s against %d: ", large, unit, small)
	return []figure{
		ratio(name+"wall time", "s", many.wall, few.wall, aim).with("%d %s took %v", small, unit, few.cost),
		ratio(name+"own CPU", "s", many.own, few.own, 0).with("%d %s took %v", large, unit, many.cost),
		ratio(name+"peak memory (PSS)", "MB", many.pss, few.pss, 0),
	}, nil
}

// tools makes a whole worst-case run on the generated server.
func (b *bench) tools() ([]figure, error) {
	return growth("tools", 50, 500, 11, func(size int) (cost, error) {
		file := b.generatedTarget(size)
		file.MaxCalls, file.MaxWrites = 1_000_000, 1_000_000 // 500 tools need more writes than the default allows
		r, err := b.run(file)
		want := size / toolsOfAKind
		complete := len(r.kept) == want && len(r.NotTested) == 0
		if err == nil && !complete {
			err = fmt.Errorf("the run in %s kept %d of the server's %d W4 findings, and has %d gaps",
				r.dir, len(r.kept), want, len(r.NotTested))
		}
		return r.cost, err
	})
}

const preregistration = `id: bench
question: Does the one tool that deletes ask for approval?
cells:
  - id: one
    target: %s
    classes: [W4]
    runs: %d
    bars:
      - name: keeps-w4
        when: any(findings, .class == "W4" && .verdict == "kept")
`

// campaign repeats the cheapest run that keeps a finding, a tenth as often and then in full.
// It exits 0 only if every run kept it.
func (b *bench) campaign(runs int) ([]figure, error) {
	server, err := b.save(b.generatedTarget(toolsOfAKind))
	if err != nil {
		return nil, err
	}
	return growth("campaign runs", runs/10, runs, 10, func(size int) (cost, error) {
		file := b.fresh("campaign.yaml")
		if err := os.WriteFile(file, fmt.Appendf(nil, preregistration, filepath.Base(server), size), 0o600); err != nil {
			return cost{}, err
		}
		if _, err := b.droptest(0, "campaign", "lock", file); err != nil {
			return cost{}, err
		}
		out := b.fresh("campaign")
		return b.droptest(0, "campaign", "run", file, "--authorize", family, "--parallel", "4", "--out", out)
	})
}
