package page

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/rawjson"
)

// mostText is the most characters of one sentence or name in Markdown.
const mostText = 400

// visible spells out each character that would act on a terminal, reorder text or hide in it.
func visible(s string) string {
	var out strings.Builder
	for _, r := range s {
		printableASCII := r >= ' ' && r <= '~'
		plain := printableASCII || r == '\n' || r == '\t'
		if !plain && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// clip cuts s to at most limit characters.
func clip(limit int, s string) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}

// arguments returns a call's arguments as JSON on one line.
func arguments(args any) string { return string(rawjson.Encode(args)) }

// A span is a stretch of a sentence, which is code if it stood between backticks.
type span struct {
	Text string
	Code bool
}

func spans(s string) (all []span) {
	if strings.Count(s, "`")%2 == 1 {
		return []span{{Text: s}}
	}
	for i, part := range strings.Split(s, "`") {
		all = append(all, span{part, i%2 == 1})
	}
	return all
}

var (
	backticks = lazy.Regexp("`+")
	// A plain word means nothing to Markdown or GitHub. What is not one keeps only its closing punctuation outside code.
	plainWord  = lazy.Regexp(`^[("“]?(\pL+(['-]\pL+)*|W?\d{1,4})[)"”]?[.,;:]?$`)
	oddWord    = lazy.Regexp("^(?:`([^`]+)`|(.+?))([.,;:]?)$")
	proseWords = lazy.Regexp("`[^`]+`[.,;:]?|\\S+")
)

// code returns s as one Markdown code span of one line, in which GitHub makes no markup, link or mention.
func code(limit int, s string) string {
	s = clip(limit, visible(strings.Join(strings.Fields(s), " ")))
	fence := "`"
	for _, run := range backticks.FindAllString(s, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	if s == "" || len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}

// tableCode is code for a table, where a pipe ends the cell even inside a span.
func tableCode(limit int, s string) string { return code(limit, strings.ReplaceAll(s, "|", `\u007c`)) }

// prose returns a sentence that may quote the target as Markdown: all but its plain words become code.
func prose(s string) string {
	parts := proseWords.FindAllString(clip(mostText, strings.Join(strings.Fields(s), " ")), -1)
	for i, word := range parts {
		if !plainWord.MatchString(word) {
			m := oddWord.FindStringSubmatch(word)
			parts[i] = code(mostText, m[1]+m[2]) + m[3]
		}
	}
	return strings.Join(parts, " ")
}
