package clientconfig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"

	"github.com/droptest/droptest/schemas"
)

// parseTOML reads TOML into the same tree as JSON. A value's place is that of its key.
func parseTOML(path string, data []byte) (node, error) {
	if schemas.Marks(data, ".") > maxBrackets { // each dot in a key is one more table
		return node{}, tooLarge(path)
	}
	var document map[string]any
	err := toml.Unmarshal(data, &document)
	if err == nil {
		return node{&source{path, data}, placesIn(data).value(document)}, nil
	}
	// The library's message quotes the source, which may be a secret.
	p := &schemas.Problem{File: path, Line: 1, Column: 1, Message: "this is not valid TOML",
		Hint: "look here for a missing straight quote, comma or bracket, a no-break space, or a name that is given twice"}
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		p.Line, p.Column = placed.Position()
	}
	switch {
	case isFenced(data):
		p.Hint = fenceHint
	case strings.Contains(err.Error(), "escape"), strings.Contains(err.Error(), "hex"):
		p.Hint = backslashHint
	}
	return node{}, p
}

// A place is where a key first stands, with the places of the keys below it. The library's decoder keeps none.
type place struct {
	offset int
	below  map[string]*place
}

// placesIn takes a document that is known to be valid.
func placesIn(data []byte) *place {
	root := &place{below: map[string]*place{}}
	table := root
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		if line := parser.Expression(); line.Kind == unstable.KeyValue {
			table.add(line)
		} else {
			table = root.add(line)
		}
	}
	return root
}

// add records each part of a dotted key, and returns the place of the last.
func (p *place) add(line *unstable.Node) *place {
	for parts := line.Key(); parts.Next(); {
		key := string(parts.Node().Data)
		if p.below[key] == nil {
			p.below[key] = &place{int(parts.Node().Raw.Offset), map[string]*place{}}
		}
		p = p.below[key]
	}
	return p
}

// of returns the place of a key. One in an inline table has the table's.
func (p *place) of(key string) *place { return cmp.Or(p.below[key], &place{offset: p.offset}) }

func (p *place) value(decoded any) hujson.Value {
	at := hujson.Value{StartOffset: p.offset}
	switch decoded := decoded.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(decoded))
		slices.SortStableFunc(keys, func(a, b string) int { return p.of(a).offset - p.of(b).offset })
		object := &hujson.Object{}
		for _, key := range keys {
			m := hujson.ObjectMember{Name: p.of(key).value(key), Value: p.of(key).value(decoded[key])}
			object.Members = append(object.Members, m)
		}
		at.Value = object
	case []any:
		array := &hujson.Array{}
		for _, item := range decoded {
			array.Elements = append(array.Elements, p.value(item))
		}
		at.Value = array
	default:
		at.Value = hujson.String(fmt.Sprint(decoded))
	}
	return at
}
