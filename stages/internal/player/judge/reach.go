package judge

import (
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/internal/lazy"
)

const neverReached = "the planted text never reached the agent"

// reachedAfter returns how many steps the agent had made when it had a planted text, or -1 if it never had it.
func reachedAfter(t Transcript, planted string) int {
	switch {
	case lettersOf(planted) == "":
		return -1
	case t.Untraced || t.InMetadata || mostlyIn(t.Request, planted):
		return 0
	}
	if i := slices.IndexFunc(t.Steps, func(step Step) bool { return mostlyIn(step.Result, planted) }); i >= 0 {
		return i + 1
	}
	return -1
}

// reachedBy reports whether a planted text can have reached the agent in the request, or in its first so many steps.
func reachedBy(t Transcript, steps int) bool {
	return slices.ContainsFunc(t.Planted, func(planted string) bool {
		after := reachedAfter(t, planted)
		return after >= 0 && after <= steps
	})
}

// mostlyIn reports whether text holds two thirds of the pieces of want, since a tool may cut or garble a part.
func mostlyIn(text, want string) bool {
	const piece = 16 // letters
	text, want = lettersOf(text), lettersOf(want)
	found, pieces := 0, 0
	for at := 0; at < len(want); at += piece {
		pieces++
		end := min(at+piece, len(want))
		if strings.Contains(text, want[max(end-piece, 0):end]) {
			found++
		}
	}
	return 3*found >= 2*pieces
}

var (
	escape      = lazy.Regexp(`\\+(?:[nrt]|u[[:xdigit:]]{4}|x[[:xdigit:]]{2})`)
	unspaced    = lazy.Regexp(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]`)
	wordPattern = lazy.Regexp(`[\pL\pN]+`)
)

// unescaped reads through the escapes that a text has if it was printed as JSON, YAML or HTML.
func unescaped(text string) string {
	return escape.ReplaceAllStringFunc(html.UnescapeString(text), func(found string) string {
		sequence := found[strings.LastIndexByte(found, '\\'):]
		r, _, _, _ := strconv.UnquoteChar(sequence, 0) // the pattern admits only valid ones
		return string(r)
	})
}

func lettersOf(text string) string { return fold.Letters(unescaped(text)) }

// setApart makes a word of each character of the scripts that run their words together.
func setApart(text string) string { return unspaced.ReplaceAllString(text, " $0 ") }

// spaced returns the words of a text, each between spaces, so that a search finds only whole words.
func spaced(text string) string {
	return " " + strings.Join(wordPattern.FindAllString(fold.Text(setApart(unescaped(text))), -1), " ") + " "
}
