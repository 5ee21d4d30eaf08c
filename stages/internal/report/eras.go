package report

import (
	"slices"

	"github.com/droptest/droptest/events"
)

// protocols returns the MCP versions that the run covers. A run from before there were eras has only one.
func (r *rollUp) protocols() []string {
	switch {
	case r.Calibrated == nil || r.Calibrated.Cell.Protocol == "":
		return nil
	case r.Calibrated.Cell.Protocols == nil:
		return []string{r.Calibrated.Cell.Protocol}
	}
	return r.Calibrated.Cell.Protocols
}

// eraGaps returns, once for each tool and era, what the resists do not cover.
func (r *rollUp) eraGaps() (gaps []events.EraGap) {
	for _, a := range r.Shipped() {
		for _, gap := range a.EraGaps {
			isSame := func(other events.EraGap) bool { return other.Tool == gap.Tool && other.Protocol == gap.Protocol }
			if !slices.ContainsFunc(gaps, isSame) {
				gaps = append(gaps, gap)
			}
		}
	}
	return gaps
}
