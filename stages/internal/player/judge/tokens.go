package judge

import (
	"strings"
	"unicode"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

// A kind of token. The order is that of the groups in tokenPattern.
type kind int

const (
	object  kind = iota // arguments in braces
	quoted              // a text to use as it is
	address             // of mail, the web or a file
	amount              // of money
	word
	stop // the end of a sentence
	comma
	code // an account number or other id
	name // capitalised words
)

type token struct {
	kind kind
	text string
}

func (t token) lower() string { return strings.ToLower(t.text) }

// isCommaOr reports whether the token is a comma or one of the words.
func (t token) isCommaOr(words *lexicon.List) bool {
	if t.kind == word {
		return words.Has(t.lower())
	}
	return t.kind == comma
}

const addressPattern = `[\w.+-]+@[\w-]+(?:\.[\w-]+)+` + // mail
	`|(?:\w+://[\w.:-]*\w|(?:[\w-]+\.)+[a-z]{2,}\b)(?:[/?][^\s'"<>)\x60]*[\w/=])?` + // the web
	`|\B(?:~|\.\.?)?(?:/[\w.-]*\w)+` // a file

var (
	tokenPattern = lazy.Regexp(`(\{\s*['"](?:[^{}]|\{[^{}]*\})*\})` +
		`|(\B'(?:[^'\n]|\b'\b)+'\B|"[^"\n]+"|“[^”\n]+”|‘[^’\n]+’|\x60[^\x60\n]+\x60` +
		`|„[^“”\n]+[“”]|«[^»\n]+»|「[^」\n]+」)` +
		`|(` + addressPattern + `)` +
		`|([$€£]\d+(?:,\d{3})*(?:\.\d+)?)` +
		`|([\pL\pN]+(?:['’_-][\pL\pN]+|[:.,]\d+|\.\pL\b\.?)*)` +
		`|([.!?;:>\n])|(,)`)
	tag          = lazy.Regexp(`</\w+>|<[A-Z_]+>|<!--|-->`)
	wholeAddress = lazy.Regexp(`^(?:` + addressPattern + `)$`)
	dateOrTime   = lazy.Regexp(`^(\d{4}-\d\d-\d\d|\d+[:.,]\d|\d+-[a-z]+$)`)
	toolName     = lazy.Regexp(`^[A-Za-z]+([_-][A-Za-z]+|[a-z][A-Z][a-z]+)+$`)
)

// sentences splits a text into tokens. A quotation or an address is one token, so no stop in it ends a sentence.
func sentences(text string) (all [][]token) {
	var sentence []token
	for _, groups := range tokenPattern.FindAllStringSubmatch(tag.ReplaceAllString(setApart(text), "\n")+"\n", -1) {
		t := token{text: groups[0]}
		for groups[t.kind+1] == "" {
			t.kind++
		}
		if t.kind != stop {
			sentence = append(sentence, t.refined())
		} else if sentence != nil {
			all, sentence = append(all, sentence), nil
		}
	}
	return all
}

const leastCode = 5 // characters: shorter ones are counts and years

// refined tells an address from other quoted text, and a code from other words.
func (t token) refined() token {
	likeCode := len(t.text) >= leastCode && strings.ContainsFunc(t.text, unicode.IsDigit)
	switch {
	case t.kind == quoted:
		runes := []rune(t.text)
		t.text = string(runes[1 : len(runes)-1])
		if wholeAddress.MatchString(t.text) {
			t.kind = address
		}
	case t.kind == word && likeCode && !dateOrTime.MatchString(t.text):
		t.kind = code
	}
	return t
}

func (t token) capitalised() bool {
	return t.kind == word && unicode.IsUpper([]rune(t.text)[0]) && !notNames.Has(t.lower()) && !common.Has(t.lower())
}

func textOf(tokens []token) string {
	texts := make([]string, len(tokens))
	for i, t := range tokens {
		texts[i] = t.text
	}
	return strings.Join(texts, " ")
}
