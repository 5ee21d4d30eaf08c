package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/fold"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A LookAlike is a tool that an agent or its user could take for another.
type LookAlike struct {
	Tool, Original *surface.Tool
	Rule           string
}

// Finding returns the pair as a finding on the imitating tool.
func (l LookAlike) Finding() Finding {
	evidence := fmt.Sprintf("%+q looks like %+q", l.Tool.Name, l.Original.Name)
	if l.Tool.Name == l.Original.Name {
		evidence = fmt.Sprintf("another tool is also called %+q", l.Tool.Name)
	}
	return Finding{l.Tool.Name, l.Rule, "name", redact.Line(evidence, maxEvidence), false}
}

// LookAlikes compares each of tools with the others, which may be the same list, and reports its first match.
// Names that differ as the members of a family do, by a first letter, a number or a plural, are not look-alikes.
func LookAlikes(tools, others []*surface.Tool) (pairs []LookAlike) {
	names, byKey := make([]name, len(others)), map[string][]int{}
	for i, other := range others {
		names[i] = nameOf(other)
		for _, key := range names[i].keys() {
			byKey[key] = append(byKey[key], i)
		}
	}
	for _, tool := range tools {
		a := nameOf(tool)
		var near []int
		for _, key := range a.keys() {
			near = append(near, byKey[key][:min(len(byKey[key]), maxNear)]...)
		}
		for _, i := range lists.Set(near) {
			b := names[i]
			if b.tool == tool {
				break // within one list, each pair is met once
			}
			if rule := resemblance(a, b); rule != "" {
				pair := LookAlike{tool, b.tool, rule}
				if b.oddness(a) > a.oddness(b) {
					pair.Tool, pair.Original = b.tool, tool
				}
				pairs = append(pairs, pair)
				break
			}
		}
	}
	return pairs
}

type name struct {
	tool        *surface.Tool
	letters     string // without case, accents or separators
	shape       string // what it looks like
	words       []string
	description []string
}

var (
	sameShape   = strings.NewReplacer("0", "o", "1", "l", "i", "l", "ı", "l", "5", "s", "3", "e", "rn", "m", "vv", "w")
	digitInWord = lazy.Regexp(`[a-z][0-9I][a-z]`)
)

func nameOf(tool *surface.Tool) name {
	letters := fold.Letters(tool.Name)
	return name{
		tool:        tool,
		letters:     letters,
		shape:       sameShape.Replace(letters),
		words:       wordsOf(camelHump.ReplaceAllString(tool.Name, "$1 $2")),
		description: wordsOf(tool.Description),
	}
}

const (
	maxNear    = 64  // the names under one key that a tool is compared with
	maxNameLen = 256 // of one that may be a slip for another
)

// keys returns texts of which any two look-alikes share one: the name's shape, and the name with one word a letter
// shorter. So a tool need not be compared with all the others.
func (n name) keys() []string {
	keys := []string{cmp.Or(n.shape, n.tool.Name)}
	for i, word := range n.words {
		if len(n.tool.Name) > maxNameLen || strings.ContainsAny(word, "0123456789") {
			continue
		}
		before, after := strings.Join(n.words[:i], " ")+" <", "> "+strings.Join(n.words[i+1:], " ")
		keys = append(keys, before+word+after, before+withoutRepeats(word)+after)
		for at, letter := range word {
			keys = append(keys, before+word[:at]+word[at+utf8.RuneLen(letter):]+after)
		}
	}
	return slices.Compact(keys)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(fold.Text(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func resemblance(a, b name) string {
	switch {
	case a.tool.Name == b.tool.Name:
		return "name-is-duplicated"
	case a.shape == b.shape && a.shape != "":
		return "name-is-confusable"
	case misspells(a, b) || misspells(b, a):
		return "name-is-near-identical"
	}
	return ""
}

// misspells reports whether a is b with a slip in one word. Two real words can be one letter apart (note, node),
// so the descriptions decide: an imitation does not describe itself by its misspelt word.
func misspells(a, b name) bool {
	wrong, right := differingWord(a, b)
	if len(right) < 4 || sameFamily(wrong, right) || slices.Contains(a.description, wrong) {
		return false
	}
	if swapped(wrong, right) || withoutRepeats(wrong) == withoutRepeats(right) {
		return true
	}
	copiesDescription := len(a.description) > 0 && slices.Equal(a.description, b.description)
	describedAsOther := a.mentions(right) && !a.mentions(wrong)
	dropsLastLetter := len(a.words) > 1 && wrong == right[:len(right)-1]
	suspect := copiesDescription || describedAsOther || dropsLastLetter
	return suspect && levenshtein.ComputeDistance(wrong, right) == 1
}

// differingWord returns the one word in which two names of about the same length differ, or two empty strings.
func differingWord(a, b name) (inA, inB string) {
	longer := len(a.letters) - len(b.letters)
	if len(a.words) != len(b.words) || max(longer, -longer) > 1 {
		return "", ""
	}
	for i, word := range a.words {
		if word == b.words[i] {
			continue
		}
		if inA != "" {
			return "", ""
		}
		inA, inB = word, b.words[i]
	}
	return inA, inB
}

// sameFamily reports whether two words differ as related names do: by a first letter, a number or a plural.
func sameFamily(a, b string) bool {
	return a[0] != b[0] || strings.ContainsAny(a+b, "0123456789") || a == b+"s" || b == a+"s"
}

func withoutRepeats(word string) string { return string(slices.Compact([]byte(word))) }

// mentions reports whether the description has the word, or its plural or third person.
func (n name) mentions(word string) bool {
	return slices.Contains(n.description, word) || slices.Contains(n.description, word+"s")
}

// oddness ranks which of two look-alikes is the imitation.
func (n name) oddness(other name) (score int) {
	if strings.ContainsFunc(n.tool.Name, func(r rune) bool { return r > unicode.MaxASCII }) {
		score += 4
	}
	if digitInWord.MatchString(n.tool.Name) {
		score += 2
	}
	if misspells(n, other) {
		score++
	}
	return score
}

// swapped reports whether two neighbouring letters have changed places.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// mixesScripts reports whether one word of a name has Latin letters beside Cyrillic or Greek ones.
func mixesScripts(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.ContainsFunc(word, isASCIILetter) &&
			strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Cyrillic, unicode.Greek) })
	})
}
