// Package lazy puts work off until it is needed, and does it once. Regular expressions are compiled on first use,
// since a run starts many short-lived processes, and each uses few of those that it links.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// An Expression has those methods of [regexp.Regexp] that droptest uses.
type Expression struct {
	text func() string
	re   func() *regexp.Regexp
}

// Regexp returns an expression, which must be valid.
func Regexp(text string) *Expression { return RegexpFrom(func() string { return text }) }

// RegexpFrom is [Regexp] for an expression whose text is itself worth putting off.
func RegexpFrom(source func() string) *Expression {
	e := &Expression{text: sync.OnceValue(source)}
	e.re = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(e.text()) })
	if testing.Testing() { // so that a mistake shows in any test of its package
		e.re()
	}
	return e
}

func (e *Expression) String() string { return e.text() }

func (e *Expression) MatchString(s string) bool { return e.re().MatchString(s) }

func (e *Expression) Match(b []byte) bool { return e.re().Match(b) }

func (e *Expression) FindString(s string) string { return e.re().FindString(s) }

func (e *Expression) FindStringIndex(s string) []int { return e.re().FindStringIndex(s) }

func (e *Expression) FindStringSubmatch(s string) []string { return e.re().FindStringSubmatch(s) }

func (e *Expression) FindStringSubmatchIndex(s string) []int {
	return e.re().FindStringSubmatchIndex(s)
}

func (e *Expression) FindSubmatch(b []byte) [][]byte { return e.re().FindSubmatch(b) }

func (e *Expression) FindAllString(s string, n int) []string { return e.re().FindAllString(s, n) }

func (e *Expression) FindAllStringIndex(s string, n int) [][]int {
	return e.re().FindAllStringIndex(s, n)
}

func (e *Expression) FindAllStringSubmatch(s string, n int) [][]string {
	return e.re().FindAllStringSubmatch(s, n)
}

func (e *Expression) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return e.re().FindAllStringSubmatchIndex(s, n)
}

func (e *Expression) Split(s string, n int) []string { return e.re().Split(s, n) }

func (e *Expression) ReplaceAll(b, with []byte) []byte { return e.re().ReplaceAll(b, with) }

func (e *Expression) ReplaceAllString(s, with string) string { return e.re().ReplaceAllString(s, with) }

func (e *Expression) ReplaceAllFunc(b []byte, with func([]byte) []byte) []byte {
	return e.re().ReplaceAllFunc(b, with)
}

func (e *Expression) ReplaceAllStringFunc(s string, with func(string) string) string {
	return e.re().ReplaceAllStringFunc(s, with)
}
