package clientconfig

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

// The parser recurses, and brackets in strings and comments would mislead a count of the depth.
const (
	maxBrackets = 100_000
	maxCommas   = 500_000
)

type source struct {
	path string
	data []byte
}

// A node is a JSON value that knows its place. The zero node is an absent value, as is null.
// It wraps hujson's tree, since decoding would lose the places, the order of the servers and a number's spelling.
type node struct {
	source *source
	value  hujson.Value
}

type member struct {
	key  string
	name node
	node
}

// parse reads TOML, or JSON with comments and trailing commas.
func parse(path string) (node, error) {
	data, err := schemas.ReadFile(path)
	if err != nil {
		return node{}, err
	}
	data = append(data, '\n') // ends a comment on the last line
	p := &schemas.Problem{File: path, Line: 1, Column: 1}
	if schemas.Marks(data, "[{") > maxBrackets || schemas.Marks(data, ",") > maxCommas {
		return node{}, tooLarge(path)
	}
	if isTOML(path, data) {
		return parseTOML(path, data)
	}
	value, err := hujson.Parse(data)
	if err == nil {
		return node{&source{path, data}, value}, nil
	}
	// The library's message quotes the source, which may be a secret.
	p.Message = "this is not valid JSON"
	p.Hint = "look for a missing comma, bracket or straight double quote here or just before"
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &p.Line, &p.Column)
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		p.Message, p.Hint = "the file is empty", "give a client's config"
	case isFenced(text):
		p.Hint = fenceHint
	case strings.Contains(err.Error(), "invalid literal") && strings.Contains(err.Error(), `\`):
		p.Hint = backslashHint
	}
	return node{}, p
}

// isTOML also knows Codex's config under another name, such as config.toml.example.
func isTOML(path string, data []byte) bool {
	return strings.EqualFold(filepath.Ext(path), ".toml") || codexTable.MatchString(string(data))
}

var codexTable = lazy.Regexp(`(?m)^[ \t]*\[` + codexServers + `[.\]]`)

func tooLarge(path string) error {
	return &schemas.Problem{File: path, Line: 1, Column: 1,
		Message: "the file has too many values, or is nested too deeply", Hint: "check that this is the file you meant"}
}

func isFenced(data []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(data), []byte("```")) }

const fenceHint = "remove the Markdown fence around it"

const backslashHint = `write each backslash of a path twice, as in "C:\\tools"`

func (n node) problem(message, hint string) error {
	before := n.source.data[:n.value.StartOffset]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return &schemas.Problem{File: n.source.path, Line: line, Column: column, Message: message, Hint: hint}
}

func (n node) kind() hujson.Kind {
	if n.value.Value == nil {
		return 'n'
	}
	return n.value.Value.Kind()
}

func (n node) absent() bool { return n.kind() == 'n' }

// members lists an object's entries. Of two with one key the last counts, as it does for the clients.
func (n node) members() (members []member) {
	object, ok := n.value.Value.(*hujson.Object)
	if !ok {
		return nil
	}
	index := map[string]int{}
	for _, m := range object.Members {
		name := node{n.source, m.Name}
		key, _ := name.text()
		if _, seen := index[key]; !seen {
			index[key], members = len(members), append(members, member{})
		}
		members[index[key]] = member{key, name, node{n.source, m.Value}}
	}
	return members
}

// get returns the value of the first of the keys that an object has, in any letter case.
func (n node) get(keys ...string) node {
	members := n.members()
	for _, key := range keys {
		for _, m := range members {
			if strings.EqualFold(m.key, key) && !m.absent() {
				return m.node
			}
		}
	}
	return node{}
}

func (n node) items() (items []node) {
	if array, ok := n.value.Value.(*hujson.Array); ok {
		for _, item := range array.Elements {
			items = append(items, node{n.source, item})
		}
	}
	return items
}

// text returns a string's value, or a number or boolean as it was written.
func (n node) text() (string, bool) {
	literal, ok := n.value.Value.(hujson.Literal)
	if !ok || n.absent() {
		return "", n.absent()
	}
	return literal.String(), true
}

func (n node) is(want string) bool {
	text, _ := n.text()
	return text == want
}
