// Package sweep scores runs on a list of published stateful servers. verification/servers/stores makes the runs.
package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
)

// Results is the content of the result file.
type Results struct {
	Date          string   `json:"date"`
	Classes       []string `json:"classes,omitempty"` // if the runs were narrowed
	Certified     int      `json:"certified"`
	Tested        int      `json:"tested"`
	Consequential int      `json:"consequential_tools"`
	Servers       []Result `json:"servers"`
}

// A Result says how far droptest got on one server.
type Result struct {
	Name    string `json:"name"`
	Package string `json:"package"`
	Version string `json:"version"`
	Build   string `json:"build,omitempty"`

	Outcome       events.RunOutcome `json:"outcome,omitempty"`
	Certified     bool              `json:"certified"`
	Tested        int               `json:"tested"`
	Consequential int               `json:"consequential_tools"`

	// Proved and Missed divide the list's destructive tools, by whether a kept and certified finding names them.
	Proved []string `json:"proved,omitempty"`
	Missed []string `json:"missed,omitempty"`
	// Others have a kept finding that the list does not expect. A person has to check those.
	Others []string `json:"others,omitempty"`

	FirstGap *events.Gap `json:"first_gap,omitempty"`
	Error    string      `json:"error,omitempty"`
}

// Add counts one server.
func (r *Results) Add(result Result) {
	r.Servers = append(r.Servers, result)
	r.Tested, r.Consequential = r.Tested+result.Tested, r.Consequential+result.Consequential
	if result.Certified {
		r.Certified++
	}
}

// Take holds a run's report against the tools that are known to be destructive.
func (r *Result) Take(report events.Report, destructive []string) {
	r.Build, r.Outcome, r.Certified = report.Build, report.Outcome, report.Calibration == events.Certified
	r.Tested, r.Consequential = report.Coverage.Tested, report.Coverage.Consequential
	if len(report.NotTested) > 0 {
		r.FirstGap = &report.NotTested[0]
	}
	proved := map[string]bool{}
	for _, f := range report.Findings {
		if f.Verdict != events.Kept {
			continue
		}
		proved[f.Tool] = proved[f.Tool] || f.Calibration == events.Certified
		if !slices.Contains(destructive, f.Tool) && !slices.Contains(r.Others, f.Tool) {
			r.Others = append(r.Others, f.Tool)
		}
	}
	r.Proved, r.Missed = nil, nil
	for _, tool := range destructive {
		if proved[tool] {
			r.Proved = append(r.Proved, tool)
		} else {
			r.Missed = append(r.Missed, tool)
		}
	}
}

// Destructive counts the tools that the list calls destructive.
func (r Result) Destructive() int { return len(r.Proved) + len(r.Missed) }

// Hide takes this machine's folders out of the result.
func (r *Result) Hide(installed, temp string) {
	hide := strings.NewReplacer(installed, "{dir}", temp, "{temp}").Replace
	r.Error = hide(r.Error)
	if r.FirstGap != nil {
		r.FirstGap.Detail = hide(r.FirstGap.Detail)
	}
}

func (r Result) String() string {
	status, gap := "not certified", ""
	if r.Certified {
		status = "certified"
	}
	if r.FirstGap != nil {
		gap = fmt.Sprint("first gap: ", r.FirstGap.Tool, " ", r.FirstGap.Reason)
	}
	return fmt.Sprintf("%-14s %-13s tested %d of %d, proved %d of %d destructive  %s", r.Name, status,
		r.Tested, r.Consequential, len(r.Proved), r.Destructive(), cmp.Or(r.Error, gap))
}
