// Package redact is the one filter that everything printed or stored passes.
//
// It hides the values that this process was told are secret, and text that has the shape of a credential.
// It cannot recognise a secret of unknown value and shape.
package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

var (
	secretName   = lexicon.Pattern("secret/name")
	secretField  = lexicon.Pattern("secret/field")
	fieldEndings = lexicon.Words("secret/field-endings")
	// A placeholder, or one of droptest's canaries.
	harmless = lazy.Regexp(`\{|^"dt\d[a-z2-7]{9}`)

	mu    sync.RWMutex
	known []string // longest first
)

// SecretName reports whether a variable, header or flag of this name usually holds a secret.
func SecretName(name string) bool { return secretName.MatchString(name) }

// Add hides value, also in its URL-escaped form, from now on. Values under four characters are ignored,
// since hiding them would garble ordinary text.
func Add(value string) {
	if len(value) < 4 {
		return
	}
	mu.Lock()
	defer mu.Unlock()
	for _, form := range []string{value, url.QueryEscape(value)} {
		if !slices.Contains(known, form) {
			known = append(known, form)
		}
	}
	slices.SortFunc(known, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// Text returns s without its secrets.
func Text(s string) string {
	mu.RLock()
	for _, secret := range known {
		s = strings.ReplaceAll(s, secret, Mask)
	}
	mu.RUnlock()
	lower := strings.ToLower(s)
	for _, shape := range shapes() {
		if shape.possible(lower) {
			s = shape.ReplaceAllString(s, "${1}"+Mask+"${2}")
		}
	}
	return s
}

// Shaped reports whether s holds anything with the shape of a credential.
func Shaped(s string) bool {
	return slices.ContainsFunc(shapes(), func(shape shape) bool { return shape.MatchString(s) })
}

// Args returns a command line without its secrets, among them the word after a flag such as --token.
func Args(args []string) []string {
	out := slices.Clone(args)
	for i, arg := range args {
		//nolint:gosec // the index is checked
		if i > 0 && awaitsSecret(args[i-1]) && !strings.HasPrefix(arg, "-") {
			out[i] = Mask
		} else {
			out[i] = Text(arg)
		}
	}
	return out
}

// awaitsSecret reports whether arg is a flag whose value is a secret, and comes in the next argument.
func awaitsSecret(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && SecretName(arg)
}

// JSON returns the document with every string in it redacted, and the value of a key such as "password" hidden
// unless it is a placeholder or one of droptest's canaries. Its structure is unchanged.
func JSON(doc []byte) []byte {
	out, key := make([]byte, 0, len(doc)), []byte(nil)
	for {
		start, end := nextString(doc)
		if start < 0 {
			return append(out, doc...)
		}
		value := literal(doc[start:end])
		followsKey := string(bytes.TrimSpace(doc[:start])) == ":"
		if followsKey && len(value) > 7 && hidesValue(key) && !harmless.Match(value) {
			value = []byte(`"` + Mask + `"`)
		}
		out = append(out, doc[:start]...)
		out = append(out, value...)
		key, doc = doc[start:end], doc[end:]
	}
}

// nextString returns where the first string of a JSON text starts and ends, or -1.
func nextString(doc []byte) (start, end int) {
	start = bytes.IndexByte(doc, '"')
	if start < 0 {
		return -1, -1
	}
	for end = start + 1; end < len(doc); end++ {
		switch doc[end] {
		case '\\':
			end++
		case '"':
			return start, end + 1
		}
	}
	return -1, -1
}

// hidesValue takes a key with its quotes. It looks at the ending first, which is far cheaper than matching.
func hidesValue(key []byte) bool {
	name := bytes.TrimSuffix(key, []byte(`"`))
	for _, ending := range fieldEndings.All() {
		start := len(name) - len(ending)
		if start > 0 && strings.EqualFold(string(name[start:]), ending) {
			return secretField.Match(key)
		}
	}
	return false
}

// literal redacts one JSON string, with its quotes.
func literal(quoted []byte) []byte {
	s := string(quoted[1 : len(quoted)-1])
	if strings.Contains(s, `\`) && json.Unmarshal(quoted, &s) != nil {
		return quoted
	}
	clean := Text(s)
	if clean == s {
		return quoted
	}
	encoded, _ := json.Marshal(clean) // a string always encodes
	return encoded
}

// Printable returns s without its secrets, and with nothing left that a terminal would act on or hide.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		unseen := unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
		if unseen && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, Text(s))
}

// Line returns s as one printable line of at most limit characters.
func Line(s string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(Printable(s)), " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}
