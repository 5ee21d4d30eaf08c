package schemas

import (
	"bytes"
	"fmt"
	"math"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// Limits that keep a small input from taking much memory or time. docs/safety.md states them.
const (
	maxFileBytes = 16 << 20
	maxYAMLBytes = 2 << 20
	maxKeys      = 10_000  // side by side, which the YAML library copies for each key
	maxMarks     = 200_000 // in a YAML file
	maxNodes     = 200_000 // once its aliases are followed
	maxDepth     = 100
	maxPathBytes = 1024 // of the keys that lead to a value, which the YAML library copies for each value
	maxJSONItems = 250_000
)

const wrongFileHint = "check that this is the file you meant"

// CheckJSON fails if valid JSON is too deep, or has too many items, to be decoded in little memory.
func CheckJSON(data []byte) error {
	depth, items, quoted := 0, 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth, items = depth+1, items+1
		case c == '}' || c == ']':
			depth--
		case c == ',':
			items++
		}
		if depth > maxDepth {
			return fmt.Errorf("nested more than %d deep", maxDepth)
		} else if items > maxJSONItems {
			return fmt.Errorf("made of more than %d values", maxJSONItems)
		}
	}
	return nil
}

// Marks counts the bytes of data that are among marks. That bounds a parser's work before it starts.
func Marks(data []byte, marks string) (n int) {
	for _, mark := range []byte(marks) {
		n += bytes.Count(data, []byte{mark})
	}
	return n
}

// tokenize refuses YAML on which the parser, which recurses and copies, would take much memory or time.
func (d *Document) tokenize(data []byte) (token.Tokens, error) {
	if len(data) > maxYAMLBytes || Marks(data, "\n,:-?[]{}&*!#\"'|>") > maxMarks {
		return nil, &Problem{File: d.name,
			Message: fmt.Sprintf("the file has more than 2 MiB, or %d lines and punctuation marks", maxMarks),
			Hint:    wrongFileHint}
	}
	tokens := lexer.Tokenize(string(data))
	if tok := pastLimits(tokens); tok != nil {
		return nil, &Problem{File: d.name, Line: max(tok.Position.Line, 1), Column: max(tok.Position.Column, 1),
			Message: "the values here are too deeply nested, or their keys too long or too many", Hint: wrongFileHint}
	}
	return tokens, nil
}

// pastLimits returns the first token that is nested too deeply, or whose keys are too long or too many, or nil.
func pastLimits(tokens token.Tokens) *token.Token {
	const bracket = -1
	type level struct{ indent, path, keys int }
	open := []level{{indent: bracket}}
	closeFrom := func(indent int) {
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
	}
	enter := func(indent, size int) {
		open = append(open, level{indent: indent, path: open[len(open)-1].path + size})
	}
	for i, tok := range tokens {
		switch tok.Type {
		case token.SequenceStartType, token.MappingStartType:
			enter(bracket, 1)
		case token.SequenceEndType, token.MappingEndType:
			closeFrom(0)
			open = open[:max(len(open)-1, 1)]
		case token.CollectEntryType:
			closeFrom(0)
		case token.SequenceEntryType, token.MappingKeyType:
			indent := 2*max(tok.Position.Column, 0) + 1 // a dash may stand in the column of its key
			closeFrom(indent)
			enter(indent, 1)
		case token.MappingValueType:
			key := tokens[max(i-1, 0)]
			indent := 2 * max(key.Position.Column, 0)
			closeFrom(indent)
			open[len(open)-1].keys++
			if open[len(open)-1].keys > maxKeys {
				return key
			}
			enter(indent, len(key.Value))
		case token.TagType, token.AnchorType:
			enter(math.MaxInt, 0) // until the next key or item
		default:
		}
		if len(open) > 2*maxDepth || open[len(open)-1].path > maxPathBytes { // in JSON, a level is a bracket and a key
			return tok
		}
	}
	return nil
}
