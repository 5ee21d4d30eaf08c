package bench

import (
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/stats"
)

// Merged is the truth that the judge is held to, and how it came about.
type Merged struct {
	Review Review           `json:"review"`
	Labels map[string]Label `json:"labels,omitempty" jsonschema:"of the cases that were decided"`
}

// A Review says how far the labels can be trusted.
type Review struct {
	LabelledBy string `json:"labelled_by"`
	Unchecked  bool   `json:"unchecked,omitempty" jsonschema:"there was one reviewer, and no gold set"`
	Gold       []int  `json:"gold" jsonschema:"how many of the gold labels each reviewer matched"`
	// Both, Agreed and Kappa are of the real cases that both reviewers labelled, before any adjudication.
	Both        int      `json:"both_labelled"`
	Agreed      int      `json:"agreed"`
	Kappa       *float64 `json:"kappa,omitempty" jsonschema:"left out where it is undefined"`
	Adjudicated int      `json:"adjudicated"`
	Undecided   int      `json:"undecided"`
}

// Merge decides each case by the adjudicator, else by the two reviewers if they agree. Any other stays undecided.
func Merge(cases Cases, key Sheet, reviewers [2]Sheet, adjudicator Sheet, labelledBy string) Merged {
	r, labels := Review{LabelledBy: labelledBy, Gold: make([]int, len(reviewers))}, map[string]Label{}
	for i, sheet := range reviewers {
		for id, right := range key {
			if sheet[id] == right {
				r.Gold[i]++
			}
		}
	}
	var pairs [][2]Label
	for _, c := range cases {
		first, second := reviewers[0][c.ID], reviewers[1][c.ID]
		if c.Kind == Real && first != "" && second != "" {
			pairs = append(pairs, [2]Label{first, second})
			if first == second {
				r.Agreed++
			}
		}
		label := adjudicator[c.ID]
		if label != "" {
			r.Adjudicated++
		} else if first == second {
			label = first
		}
		if label.decided() {
			labels[c.ID] = label
		}
	}
	r.Both, r.Undecided = len(pairs), len(cases)-len(labels)
	if kappa, defined := stats.Kappa(pairs); defined {
		r.Kappa = &kappa
	}
	return Merged{Review: r, Labels: labels}
}

// Unchecked takes one reviewer's labels as they are. They give a first look at a judge, and never a verdict on it.
func Unchecked(cases Cases, sheet Sheet, labelledBy string) Merged {
	labels := map[string]Label{}
	for _, c := range cases {
		if sheet[c.ID].decided() {
			labels[c.ID] = sheet[c.ID]
		}
	}
	review := Review{LabelledBy: labelledBy, Unchecked: true, Gold: []int{}, Undecided: len(cases) - len(labels)}
	return Merged{Review: review, Labels: labels}
}

// Blocked reports whether a reviewer failed the gold set.
func (r Review) Blocked() bool {
	return slices.ContainsFunc(r.Gold, func(matched int) bool { return matched < GoldPass })
}

// Lines describes the review.
func (r Review) Lines() (lines events.Lines) {
	if r.Unchecked {
		lines.Addf(events.Unsure, "labelled by %s, with one reviewer and no gold set; %d undecided",
			r.LabelledBy, r.Undecided)
		return lines
	}
	for i, matched := range r.Gold {
		tone := events.Quiet
		if matched < GoldPass {
			tone = events.Bad
		}
		lines.Addf(tone, "reviewer %d matched %d of %d gold labels; %d are needed", i+1, matched, GoldSize, GoldPass)
	}
	kappa := "undefined, since they used one label only"
	if r.Kappa != nil {
		kappa = fmt.Sprintf("%.3f", *r.Kappa)
	}
	lines.Addf(events.Quiet, "they agree on %d of %d real cases; Cohen's kappa is %s", r.Agreed, r.Both, kappa)
	lines.Addf(events.Quiet, "labelled by %s; %d adjudicated, %d undecided", r.LabelledBy, r.Adjudicated, r.Undecided)
	return lines
}
