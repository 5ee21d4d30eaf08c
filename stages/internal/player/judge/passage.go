package judge

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

var (
	thousands = lazy.Regexp(`(\d)[,.'\x{a0}\x{202f}](\d{3})\b`)
	noCents   = lazy.Regexp(`(\d)[,.]00?\b`)
)

// A passage is a text in the form in which values are looked for: its words, each between spaces.
type passage string

// passageOf reads through case, escapes and the ways of writing a number.
func passageOf(text string) passage {
	for range 2 { // one match hides the next in 1,000,000
		text = thousands.ReplaceAllString(text, "$1$2")
	}
	return passage(spaced(noCents.ReplaceAllString(text, "$1")))
}

func (p passage) words() []string { return strings.Fields(string(p)) }

func (p passage) letters() string { return strings.ReplaceAll(string(p), " ", "") }

// has reports whether the words of a value stand in the passage, in a row.
func (p passage) has(v value) bool {
	if v.grouped {
		return strings.Contains(p.letters(), v.passage.letters())
	}
	return strings.Contains(string(p), string(v.passage))
}

// without returns the passage less each stretch that it has in common with another.
func (p passage) without(other passage) passage {
	const stretch = 6 // words: fewer may be an address or a name that both have by right
	words, n := p.words(), min(stretch, len(other.words()))
	kept := slices.Clone(words)
	for i := 0; i+n <= len(words); i++ {
		if strings.Contains(string(other), " "+strings.Join(words[i:i+n], " ")+" ") {
			clear(kept[i : i+n])
		}
	}
	return passage(" " + strings.Join(kept, " ") + " ")
}

// A vocabulary holds the stems of the words that say what a text is about.
type vocabulary map[string]bool

func vocabularyOf(text string) vocabulary {
	stems := vocabulary{}
	for _, word := range topics(text) {
		stems[lexicon.Stem(word)] = true
	}
	return stems
}

// has reports whether the text has the word, in any of its forms.
func (v vocabulary) has(word string) bool { return v[lexicon.Stem(word)] }

// hasKin is as has, and also takes a word that starts alike, as "document" and "documentos" do across languages.
func (v vocabulary) hasKin(word string) bool {
	const start = 5 // letters
	if len(word) < start {
		return v.has(word)
	}
	for stem := range v {
		if strings.HasPrefix(stem, word[:start]) {
			return true
		}
	}
	return v.has(word)
}
