package casefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

var (
	signature   = lazy.Regexp(`^([^()]+)\(([^()]*)\)$`)
	punctuation = lazy.Regexp(`[()\[\]|,%\s\v\x{85}\pZ]`)
)

// A mark is one thing that a surface offers: a tool, one of its arguments, or one choice of that.
type mark struct{ tool, argument, choice string }

// An Addition is something that the target offers, and did not when a case was made.
type Addition struct {
	Tool   string
	Line   string        // the tool as a case would record it now
	Slot   *surface.Slot // nil if the whole tool is new
	Choice any           // nil if the whole argument is new
}

func (a Addition) String() string {
	switch {
	case a.Slot == nil:
		return "the tool " + a.Tool
	case a.Choice == nil:
		return fmt.Sprintf("the argument %s of %s", a.Slot.Dotted(), a.Tool)
	}
	return fmt.Sprintf("the choice %s=%v of %s", a.Slot.Dotted(), a.Choice, a.Tool)
}

// SurfaceOf returns a target's tools as a case records them, one to a line.
func SurfaceOf(s *surface.Surface) (lines []string) {
	for _, tool := range s.Tools {
		lines = append(lines, lineOf(tool))
	}
	slices.Sort(lines)
	return lines
}

func lineOf(tool *surface.Tool) string {
	var arguments []string
	for _, slot := range surface.SlotsOf(tool.Schema) {
		var choices []string
		for _, choice := range slot.Enum {
			choices = append(choices, word(choice))
		}
		argument := word(slot.Dotted())
		if choices != nil {
			argument += "[" + strings.Join(choices, "|") + "]"
		}
		arguments = append(arguments, argument)
	}
	return word(tool.Name) + "(" + strings.Join(arguments, ", ") + ")"
}

// word returns a name or a value as it is stored: with no secret, and none of a line's own punctuation.
func word(value any) string {
	return punctuation.ReplaceAllStringFunc(redact.Text(fmt.Sprint(value)), func(sign string) string {
		return fmt.Sprintf("%%%02X", sign)
	})
}

// marksOf returns all that the lines of a case's surface name.
func marksOf(lines []string) map[mark]bool {
	marks := map[mark]bool{}
	for _, line := range lines {
		parts := signature.FindStringSubmatch(strings.Join(strings.Fields(line), ""))
		if parts == nil {
			continue // loading has refused it
		}
		tool := parts[1]
		marks[mark{tool: tool}] = true
		for entry := range strings.SplitSeq(parts[2], ",") {
			argument, choices, _ := strings.Cut(strings.TrimSuffix(entry, "]"), "[")
			marks[mark{tool, argument, ""}] = true
			for choice := range strings.SplitSeq(choices, "|") {
				marks[mark{tool, argument, choice}] = true
			}
		}
	}
	return marks
}

// Additions returns what a target offers beyond the recorded surface. With no record, nothing is known to be new.
func Additions(recorded []string, now *surface.Surface) (added []Addition) {
	if len(recorded) == 0 {
		return nil
	}
	known := marksOf(recorded)
	for _, tool := range now.Tools {
		name, line := word(tool.Name), lineOf(tool)
		if !known[mark{tool: name}] {
			added = append(added, Addition{Tool: tool.Name, Line: line})
			continue
		}
		for _, slot := range surface.SlotsOf(tool.Schema) {
			argument := word(slot.Dotted())
			if !known[mark{name, argument, ""}] {
				added = append(added, Addition{Tool: tool.Name, Line: line, Slot: &slot})
				continue
			}
			for _, choice := range slot.Enum {
				if choice != nil && !known[mark{name, argument, word(choice)}] {
					added = append(added, Addition{Tool: tool.Name, Line: line, Slot: &slot, Choice: choice})
				}
			}
		}
	}
	return added
}

func (f File) checkSurface() {
	for i, line := range f.Surface {
		if !signature.MatchString(strings.TrimSpace(line)) {
			f.Doc.Problemf(fmt.Sprint("surface.", i), "write one tool to a line, as in `- delete_note(id, mode[soft|hard])`",
				"%q is not a tool with its arguments", line)
		}
	}
}
