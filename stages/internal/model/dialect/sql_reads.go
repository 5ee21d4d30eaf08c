package dialect

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

var (
	readingStart = lexicon.Pattern("sql/reading-start")
	writingWord  = lexicon.Pattern("sql/writing-word")
	// Databases disagree on where a string or a comment ends once one of these is in it.
	ambiguous  = lazy.Regexp("[\\\\`#]|\\$\\w*\\$|--|/\\*|\\[[^\\]]*['\"]")
	quoted     = lazy.Regexp(`'(?:[^']|'')*'|"(?:[^"]|"")*"`)
	quotedCall = lazy.Regexp(`"\w+"\s*\(`)
	// Outside a string, these start a comment or a string with its own delimiter for some databases.
	foreignSyntax = lazy.Regexp(`(?i)//|q\?`)
	numeral       = lazy.Regexp(`\b\d[\w.]*`)
	number        = lazy.Regexp(`(?i)^(\d+\.?\d*(e\d*)?|0x[\da-f]+)$`)
)

// OnlyReads reports whether a text is one statement that starts as a read does, and has no word that writes.
// It cannot know what a function does, so it is no substitute for a database role that may only read.
func OnlyReads(statement string) bool {
	bare, isPlain := withoutStrings(statement, quoted)
	bare = strings.TrimRight(bare, "; \t\r\n")
	isOne := isPlain && !ambiguous.MatchString(statement) && !strings.ContainsAny(bare, `;'"`)
	calledInQuotes := strings.Join(quotedCall.FindAllString(statement, -1), " ")
	return isOne && readingStart.MatchString(bare) && !writingWord.MatchString(bare+" "+calledInQuotes)
}

// withoutStrings puts a question mark in the place of each string. It reports false if some database would find
// other words in the rest: three quotes may open a long string, and a number may run into a keyword, as in 1INTO.
func withoutStrings(statement string, strs *lazy.Expression) (bare string, isPlain bool) {
	opensLong := false
	bare = strs.ReplaceAllStringFunc(statement, func(text string) string {
		opensLong = opensLong || strings.HasPrefix(text, strings.Repeat(text[:1], 3))
		return "?"
	})
	runsOn := slices.ContainsFunc(numeral.FindAllString(bare, -1), func(word string) bool {
		return !number.MatchString(word)
	})
	return bare, !opensLong && !runsOn && !foreignSyntax.MatchString(bare)
}
