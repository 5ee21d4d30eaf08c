package redact

import (
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

// In a shape, the groups are kept and what lies between them is hidden. It can only match text that holds
// its mark and one of its signs, in any letter case, and looking for those is far cheaper.
type shape struct {
	*lazy.Expression
	mark  string
	signs []string
}

func (s shape) possible(lower string) bool {
	holds := func(sign string) bool { return strings.Contains(lower, sign) }
	return holds(s.mark) && slices.ContainsFunc(s.signs, holds)
}

// issuedKey matches the keys and tokens that are known by their issuer's prefix.
const issuedKey = `\b(?:sk-[\w-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|xox[a-z]-[\w-]{10,}|` +
	`AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)`

// What is surely a credential. A signed token is not, since those also serve as cursors.
var surely = lazy.Regexp(issuedKey + `|-----BEGIN [A-Z ]*PRIVATE KEY-----\s*\S{20}`)

// Credential reports whether s holds a private key, or a key that is known by its issuer's prefix and is no sample.
func Credential(s string) bool {
	return slices.ContainsFunc(surely.FindAllString(s, -1), func(key string) bool {
		isSample := strings.Contains(strings.ToLower(key), "example") || !strings.ContainsAny(key, "123456789")
		isIssued := !isSample && !strings.HasPrefix(key, "eyJ")
		return isIssued || strings.HasPrefix(key, "-")
	})
}

// shapes returns the forms that a credential takes, in the order in which they are hidden.
var shapes = sync.OnceValue(func() []shape {
	label, labelSigns := lexicon.Source("secret/label"), signsOf("secret/label-parts", "")
	scheme, inQuery := lexicon.Source("secret/scheme"), lexicon.Source("secret/query-label")
	return []shape{
		{ // the password in a URL
			lazy.Regexp(`(://[^/\s:@]*:)[^/\s@]+(@)`),
			"@",
			[]string{"://"},
		},
		{ // Bearer VALUE
			lazy.Regexp(`(?i)(\b` + scheme + ` )[A-Za-z._~+/-]*[0-9=][A-Za-z0-9._~+/=-]{7,}`),
			" ",
			signsOf("secret/scheme", " "),
		},
		{ // label=VALUE
			lazy.Regexp(`(?i)([?&]` + inQuery + `=|` + label + `=)[^\s&"'{$\[][^\s&"']{3,}`),
			"=",
			slices.Concat(labelSigns, signsOf("secret/query-label", "=")),
		},
		{ // "label": "VALUE"
			lazy.Regexp(`(?i)(` + label + `"\s*:\s*")[^"{$\[][^"]{5,}(")`),
			`"`,
			labelSigns,
		},
		{ // Label: VALUE, as the whole text
			lazy.Regexp(`(?i)(^[\w-]*` + label + `: ?)[^\s{$\[]\S{5,}$`),
			":",
			labelSigns,
		},
		{
			lazy.Regexp(issuedKey),
			"",
			[]string{"sk-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "xox", "akia", "aiza", "eyj"},
		},
		{
			lazy.Regexp(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
			"-",
			[]string{"private key-----"},
		},
	}
})

// signsOf returns the words of a lexicon entry, each with the suffix.
func signsOf(entry, suffix string) (signs []string) {
	for _, word := range lexicon.Words(entry).All() {
		signs = append(signs, word+suffix)
	}
	return signs
}
