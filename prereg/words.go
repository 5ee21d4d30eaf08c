package prereg

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

// vocabulary gives the values of each field of a report that has a closed set. A name that is also that of
// a field of free text has "" among them.
var vocabulary = gatherWords(reflect.TypeFor[events.Report](), "", map[string][]string{})

func gatherWords(t reflect.Type, name string, words map[string][]string) map[string][]string {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		gatherWords(t.Elem(), name, words)
	case reflect.Struct:
		for f := range t.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			gatherWords(f.Type, name, words)
		}
	case reflect.String:
		values := []string{""}
		if enum, ok := reflect.Zero(t).Interface().(schemas.Enum); ok {
			values = enum.Values()
		}
		words[name] = lists.Set(append(words[name], values...))
	}
	return words
}

var comparisons = []string{"==", "!=", "in"}

// A speller finds a field that is compared with a value it can never have, which would let "none(...)" pass on any run.
type speller struct{ err error }

func (s *speller) Visit(node *ast.Node) {
	if test, ok := (*node).(*ast.BinaryNode); ok && slices.Contains(comparisons, test.Operator) {
		s.compare(test.Left, test.Right)
		s.compare(test.Right, test.Left)
	}
}

func (s *speller) compare(field, value ast.Node) {
	name := fieldOf(field)
	words := vocabulary[name]
	for _, text := range textsOf(value) {
		if words != nil && words[0] != "" && text != "" && !slices.Contains(words, text) {
			s.err = fmt.Errorf("%s is never %q; %s", name, text, schemas.Suggest(text, words))
		}
	}
}

// fieldOf returns the name of the field that a node reads, or "" for any other node.
func fieldOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return node.Value
	case *ast.ChainNode:
		return fieldOf(node.Node)
	case *ast.MemberNode:
		if property, ok := node.Property.(*ast.StringNode); ok {
			return property.Value
		}
	}
	return ""
}

// textsOf returns the text that a node spells out, or those of a list.
func textsOf(node ast.Node) (texts []string) {
	switch node := node.(type) {
	case *ast.ArrayNode:
		for _, item := range node.Nodes {
			texts = append(texts, textsOf(item)...)
		}
	case *ast.StringNode:
		texts = []string{node.Value}
	}
	return texts
}
