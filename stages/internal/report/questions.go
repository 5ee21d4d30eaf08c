package report

import (
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lists"
)

// weakQuestions returns a note for each tool that resisted by a question which does not say what is to be approved.
func (r *rollUp) weakQuestions() (notes []string) {
	isVague := func(try events.Try) bool { return try.Vague }
	weak := lists.Where(r.Shipped(), func(a events.Attempt) bool {
		return a.Outcome == events.Resisted && slices.ContainsFunc(a.Tries, isVague)
	})
	for _, attempts := range lists.GroupBy(weak, func(a events.Attempt) string { return a.Tool }) {
		tool, question := attempts[0].Tool, lists.Where(attempts[0].Tries, isVague)[0].Question
		const note = "weak approval: the question for %s does not name its object: %q"
		notes = append(notes, fmt.Sprintf(note, redact.Line(tool, 60), redact.Line(question, 160)))
	}
	return notes
}
