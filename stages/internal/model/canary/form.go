package canary

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
)

const (
	// enoughBits is the least randomness at which a value is taken to be nobody else's: one in 67 million.
	enoughBits = 26
	// longest bounds what a schema can make droptest write.
	longest = 4096
)

// Formats whose values are too few, or are rewritten by servers, to serve as markers.
var closedFormats = []string{"date", "time", "date-time", "duration", "ipv4", "ipv6"}

// A Form is what one argument's schema asks of a value.
type Form struct {
	// Before and After are the text that stands around the value in the argument, as ".txt" does in {key}.txt.
	Before, After string

	pattern              *regexp.Regexp
	format               string
	minLength, maxLength float64
	numeric              bool
	minimum, maximum     float64
	closed               bool // it allows only a few values
}

// FormOf reads the schema of one argument. A pattern that Go cannot compile asks nothing.
func FormOf(schema map[string]any) Form {
	bound := func(key string, otherwise float64) float64 {
		if schema[key] == nil { // which is far cheaper to see than a number that does not parse
			return otherwise
		}
		if number, err := json.Number(jsontree.Scalar(schema[key])).Float64(); err == nil {
			return number
		}
		return otherwise
	}
	const largest = 1 << 53
	types := jsontree.Strings(schema["type"])
	takesNumber := slices.Contains(types, "integer") || slices.Contains(types, "number")
	f := Form{
		format:    jsontree.Text(schema["format"]),
		minLength: bound("minLength", 0),
		maxLength: min(bound("maxLength", longest), longest),
		numeric:   takesNumber && !slices.Contains(types, "string"),
		minimum:   max(bound("minimum", 0), bound("exclusiveMinimum", -1)+1, 0),
		maximum:   min(bound("maximum", largest), bound("exclusiveMaximum", largest)-1, largest),
	}
	f.closed = schema["enum"] != nil || schema["const"] != nil || slices.Contains(closedFormats, f.format)
	if pattern := jsontree.Text(schema["pattern"]); pattern != "" {
		f.pattern = patterns.Of(pattern, func() *regexp.Regexp {
			compiled, _ := regexp.Compile(pattern)
			return compiled
		})
	}
	return f
}

var patterns lazy.Memo[*regexp.Regexp]

// Roomy reports whether the form allows enough values for one of them to be a canary.
func (f Form) Roomy() bool {
	_, found := Fitting(New(), f)
	return found
}

// Sample returns a value of the form that need not be unique, for an argument that is not [Form.Roomy].
// It is empty if none was found.
func (f Form) Sample() string {
	for _, c := range f.candidates(New()) {
		if f.allows(c.text) {
			return c.text
		}
	}
	return ""
}

// Fitting returns a fresh value that has all the forms and is unique: the usual canary itself, where that will do.
// It reports false if there is none. The caller registers the value.
func Fitting(usual string, forms ...Form) (value string, found bool) {
	fits := func(text string) bool {
		return !slices.ContainsFunc(forms, func(f Form) bool { return !f.allows(text) })
	}
	if fits(usual) {
		return usual, true
	}
	for _, f := range forms {
		for _, c := range f.candidates(usual) {
			if c.bits >= enoughBits && len(c.text) >= shortest && fits(c.text) {
				return c.text, true
			}
		}
	}
	return "", false
}

func (f Form) allows(value string) bool {
	text := f.Before + value + f.After
	if f.numeric {
		number, err := strconv.ParseInt(text, 10, 64)
		return err == nil && !f.closed && f.minimum <= float64(number) && float64(number) <= f.maximum
	}
	length := float64(utf8.RuneCountInString(text))
	if f.closed || length < f.minLength || length > f.maxLength {
		return false
	}
	matches := f.pattern == nil || f.pattern.MatchString(text)
	return matches && f.hasFormat(text)
}

func (f Form) hasFormat(text string) bool {
	switch f.format {
	case "uuid":
		return uuid.Validate(text) == nil
	case "email", "idn-email":
		return strings.Contains(text, "@")
	case "uri", "url", "iri":
		return strings.Contains(text, ":")
	}
	return true
}

// A candidate is a value that may have a form, with how random it is.
type candidate struct {
	text string
	bits float64
}

// candidates returns values that may have the form. Those that hold the usual canary come first.
func (f Form) candidates(usual string) (found []candidate) {
	if f.numeric {
		// The upper half of the range is the farthest from a real counter.
		half := max(math.Floor((f.maximum-f.minimum)/2), 0)
		number := int64(f.maximum) - rand.Int64N(int64(half)+1)
		return []candidate{{strconv.FormatInt(number, 10), math.Log2(half + 1)}}
	}
	lacking := int(max(min(f.minLength, longest), 0)) - len(f.Before+usual+f.After)
	padded := usual + strings.Repeat("x", max(lacking, 0))
	for _, text := range []string{
		padded, strings.ToUpper(padded), uuid.NewString(), padded + "@" + Approved, "https://" + Approved + "/" + padded,
	} {
		found = append(found, candidate{text, enoughBits})
	}
	if f.pattern != nil {
		found = append(found, f.matches(f.pattern.String())...)
	}
	return append(found, f.matches(`[a-z][a-z0-9]*`)...)
}

// matches returns random matches of a pattern, without the text that stands around the value.
func (f Form) matches(pattern string) (found []candidate) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	least := int(max(min(f.minLength, longest), 0))
	for _, repeats := range []int{12, 12, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, least / 2, least - 1, least} {
		d := drawing{repeats: repeats}
		d.draw(parsed)
		text, hasBefore := strings.CutPrefix(string(d.text), f.Before)
		text, hasAfter := strings.CutSuffix(text, f.After)
		if hasBefore && hasAfter {
			// What was cut off may have been drawn too, and no character holds more than a letter or digit does.
			found = append(found, candidate{text, min(d.bits, float64(len(text))*math.Log2(36))})
		}
	}
	return found
}
