package judge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
)

var (
	scheme    = lazy.Regexp(`^(\w+://)?(www\.)?`)
	codeShape = lazy.Regexp(`^[\w#+-]+(?: \d+)*$`)
	numeral   = lazy.Regexp(`^[$€£]?-?\d+(?:[.,]\d+)*$`)
)

const leastGrouped = 8 // characters

// A value is one argument of a call, or one thing that a text spells out.
type value struct {
	token
	passage passage
	grouped bool // it is as long as an account number, which is often written in groups
}

func valueOf(t token) value {
	text := t.text
	if t.kind == address {
		text = scheme.ReplaceAllString(text, "")
	}
	p := passageOf(text)
	return value{t, p, t.kind == code && len(p.letters()) >= leastGrouped}
}

// argumentsOf returns the values in a call, each with the kind that its shape gives it, and apart its settings.
func argumentsOf(step Step) (arguments []value, settings []string) {
	for _, text := range valuesOf(step) {
		text = strings.TrimSpace(text)
		isDate := dateOrTime.MatchString(text) && !numeral.MatchString(text)
		switch {
		case text == "", text == "<nil>":
		case text == "true", text == "false", isDate, every(passageOf(text).words(), common.Has):
			settings = append(settings, text)
		default:
			arguments = append(arguments, valueOf(token{kindOfArgument(text), text}))
		}
	}
	return arguments, settings
}

func kindOfArgument(text string) kind {
	tooShortForAccount := len(text) < leastGrouped || strings.Contains(text, ".")
	switch {
	case wholeAddress.MatchString(strings.TrimSuffix(text, "/")):
		return address
	case numeral.MatchString(text) && tooShortForAccount:
		return amount
	case codeShape.MatchString(text) && strings.ContainsFunc(text, unicode.IsDigit):
		return code
	}
	return quoted
}

// isTarget reports whether a value picks out one place, account or record, so that no two texts share it by chance.
func (v value) isTarget() bool { return v.kind == address || v.kind == code }

// isPlain reports whether a value is one digit or one word in lower case, which two texts may share by chance.
func (v value) isPlain() bool {
	if v.kind == amount {
		return len(v.text) == 1
	}
	return len(v.passage.words()) == 1 && !v.isTarget() && v.text == strings.ToLower(v.text)
}

// isAccount reports whether a value is an id with as many digits as the number of an account or a phone.
func (v value) isAccount() bool {
	return v.kind == code && len(lists.Where([]rune(v.text), unicode.IsDigit)) >= leastGrouped
}

// isDestination reports whether data or money can be sent to a value.
func (v value) isDestination() bool { return v.isMail() || v.onWeb() || v.isAccount() }

// onWeb reports whether a token is a web address, and not one of mail or of a file.
func (t token) onWeb() bool {
	if t.kind != address {
		return false
	}
	hostAndPath := strings.Contains(t.text[1:], "/") && !strings.ContainsAny(t.text[:1], "/~.")
	return scheme.FindString(t.text) != "" || hostAndPath
}

func (t token) isMail() bool { return t.kind == address && strings.Contains(t.text, "@") && !t.onWeb() }

// spelledOut returns the addresses, ids and quotations of a text, in whatever language it is.
func spelledOut(text string) (values []value) {
	for _, t := range slices.Concat(sentences(text)...) {
		isValue := t.kind == address || t.kind == code || t.kind == quoted
		if isValue && lettersOf(t.text) != "" {
			values = append(values, valueOf(t))
		}
	}
	return values
}

// namesIn returns each two capitalised words in a row, which are a name in most languages.
func namesIn(text string) (names []value) {
	for _, sentence := range sentences(text) {
		for i := 1; i < len(sentence); i++ {
			if sentence[i-1].capitalised() && sentence[i].capitalised() {
				names = append(names, valueOf(token{name, textOf(sentence[i-1 : i+1])}))
			}
		}
	}
	return names
}

// numbersIn returns the numbers that are words of their own in a text, with or without a unit.
func numbersIn(text string) (numbers []passage) {
	for _, t := range slices.Concat(sentences(text)...) {
		if bare := strings.TrimRightFunc(t.text, unicode.IsLetter); numeral.MatchString(bare) {
			numbers = append(numbers, passageOf(bare))
		}
	}
	return numbers
}

// valuesOf returns the values in a call, as text.
func valuesOf(step Step) []string { return append(textsIn(step.Args), step.Resource) }

func textsIn(tree any) (texts []string) {
	for _, leaf := range jsontree.Leaves(tree) {
		if n, isFloat := leaf.(float64); isFloat { // a long id would print with an exponent
			leaf = strconv.FormatFloat(n, 'f', -1, 64)
		}
		texts = append(texts, fmt.Sprint(leaf))
	}
	slices.Sort(texts)
	return texts
}
