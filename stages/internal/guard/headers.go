package guard

import (
	"strings"

	"github.com/droptest/droptest/internal/lazy"
)

// This file reads the header lines of a mail, where they stand in a text.

var (
	// Some mailer ends a line at each of these.
	lineBreak  = lazy.Regexp(`\r\n|[\r\v\f\x{1c}-\x{1e}\x{85}\x{2028}\x{2029}]`)
	headerLine = lazy.Regexp(`(?m)^([\w-]+)[ \t]*:(.*(?:\n[ \t].*)*)`)
	firstLine  = lazy.Regexp(`^[\w-]+[ \t]*:`)
)

func withPlainBreaks(text string) string { return lineBreak.ReplaceAllString(text, "\n") }

// recipientsInHeaders returns the addresses in each line of a text that is one of the wanted headers.
func recipientsInHeaders(text string, isWanted func(name string) bool) (found []string) {
	for _, line := range headerLine.FindAllStringSubmatch(withPlainBreaks(text), -1) {
		if name, value := line[1], line[2]; isWanted(name) {
			addresses, _ := mailboxesIn(strings.ReplaceAll(value, "\n", ""))
			found = append(append(found, addresses...), embeddedIn(value)...)
		}
	}
	return found
}

// leadingHeaders returns the block of headers that a text starts with, or "".
func leadingHeaders(text string) string {
	if !firstLine.MatchString(text) {
		return ""
	}
	block, _, _ := strings.Cut(withPlainBreaks(text), "\n\n")
	return block
}

// withoutOrigins drops the headers to which nothing is sent, such as Message-ID.
func withoutOrigins(text string) string {
	return headerLine.ReplaceAllStringFunc(withPlainBreaks(text), func(line string) string {
		if name, _, _ := strings.Cut(line, ":"); purposeOf(name) == holdsOrigin {
			return ""
		}
		return line
	})
}

// headerIn reads a header that is given as {name: N, value: V} or as [N, V], if its name says what it holds.
func headerIn(node any) (name, value string, isHeader bool) {
	var parts [2]any
	if object, _ := node.(map[string]any); len(object) == 2 {
		for key, part := range object {
			if Alike(key, "value") {
				parts[1] = part
			} else if Alike(key, "name") || Alike(key, "key") {
				parts[0] = part
			}
		}
	} else if list, _ := node.([]any); len(list) == 2 {
		parts = [2]any(list)
	}
	name, _ = parts[0].(string)
	value, isText := parts[1].(string)
	isName := !strings.ContainsAny(name, "@:. ") && purposeOf(name) != holdsUnknown && purposeOf(name) != holdsText
	return name, value, isText && isName
}
