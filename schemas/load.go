package schemas

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const noBreakHint = "replace the no-break spaces, which come with text copied from a web page, by plain ones"

// A Document remembers where each value of a loaded file stood, and gathers the problems found in it.
type Document struct {
	name     string
	places   map[string]place
	problems []error

	whole  *Document // set if this is a part of one
	prefix string    // the path of that part, and a dot
}

// Within returns the part of the document at a path. Its paths start there, and its problems are the whole's.
func (d *Document) Within(path string) *Document { return &Document{whole: d, prefix: path + "."} }

type place struct{ line, column int }

// Load reads the YAML or JSON file at path into the value that into points to. See [Decode].
func Load(path string, into any) (*Document, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(path, data, into)
}

// ReadFile returns a text file as UTF-8 with Unix line ends, however an editor saved it.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer func() { _ = f.Close() }()
	decoded := transform.NewReader(f, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	if len(data) > maxFileBytes {
		return nil, &Problem{File: path, Message: "the file is larger than 16 MiB", Hint: wrongFileHint}
	}
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, &Problem{File: path, Line: number, Column: 1, Message: "this line is not UTF-8 text",
				Hint: "save the file as UTF-8"}
		}
	}
	return data, nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return &Problem{File: path, Message: "no such file or directory; check its path"}
	}
	return &Problem{File: path, Message: err.Error(), Hint: "give the path of a readable file"}
}

// Decode reads YAML or JSON into the value that into points to, by its json tags. A field without omitempty
// or omitzero is required, and unknown keys are errors. The error joins one [Problem] for each mistake.
func Decode(name string, data []byte, into any) (*Document, error) {
	doc := &Document{name: name, places: map[string]place{"": {1, 1}}}
	root, err := doc.parse(data)
	if err != nil {
		return nil, err
	}
	w := walker{doc: doc, anchors: map[string]ast.Node{}}
	tree := w.value(root, reflect.TypeOf(into).Elem(), "", 0)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(tree)
	if err == nil {
		err = Unmarshal(encoded, into)
	}
	if err != nil {
		return nil, &Problem{File: name, Line: 1, Column: 1, Message: err.Error(),
			Hint: "check the file against its format"}
	}
	return doc, nil
}

// Unmarshal is json.Unmarshal, but it keeps every digit of numbers that go into untyped values.
func Unmarshal(data []byte, into any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(into); err != nil {
		return err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text after the JSON value")
	}
	return nil
}

func (d *Document) parse(data []byte) (ast.Node, error) {
	// JSON may be indented with tabs, which YAML forbids; a raw tab cannot occur inside a JSON string.
	if json.Valid(data) {
		data = bytes.ReplaceAll(data, []byte("\t"), []byte(" "))
	}
	tokens, err := d.tokenize(data)
	if err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, d.syntaxProblem(err, data)
	}
	var bodies []ast.Node
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body != nil && !directive {
			bodies = append(bodies, doc.Body)
		}
	}
	switch len(bodies) {
	case 0:
		return nil, &Problem{File: d.name, Line: 1, Column: 1, Message: "the file is empty",
			Hint: "write its fields as `key: value` lines"}
	case 1:
		return bodies[0], nil
	}
	at := placeOf(bodies[1])
	return nil, &Problem{File: d.name, Line: at.line, Column: at.column, Message: "a second YAML document starts here",
		Hint: "keep one document in each file"}
}

// syntaxProblem never quotes the source, as the YAML library would: nearby lines may hold secrets.
func (d *Document) syntaxProblem(err error, data []byte) error {
	p := &Problem{File: d.name, Line: 1, Column: 1, Message: "this is not valid YAML",
		Hint: "check the indentation, and quote values that start with * & { [ @ or hold a colon"}
	if yamlErr, ok := errors.AsType[yaml.Error](err); ok {
		p.Message = yamlErr.GetMessage()
		if tok := yamlErr.GetToken(); tok != nil {
			p.Line, p.Column = max(tok.Position.Line, 1), max(tok.Position.Column, 1)
		}
	}
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("```")):
		p.Hint = "remove the ``` lines that came with it from Markdown"
	case bytes.Contains(data, []byte("\n\t")):
		p.Hint = "indent with spaces: YAML does not allow tabs"
	case bytes.Contains(data, []byte(":\u00a0")), bytes.Contains(data, []byte("\n\u00a0")):
		p.Hint = noBreakHint
	case quotedDrive.Match(data):
		p.Hint = BackslashHint
	}
	return p
}

// BackslashHint is the cure for a Windows path in double quotes.
const BackslashHint = `write a Windows path in single quotes, or double each backslash`

var quotedDrive = regexp.MustCompile(`"(?:[\w-]+=)?[A-Z]:\\[^\\]`)

// Problemf records a problem with the value at path, such as "cells.0.id".
func (d *Document) Problemf(path, hint, format string, args ...any) {
	if d.whole != nil {
		d.whole.Problemf(d.prefix+path, hint, format, args...)
		return
	}
	d.problems = append(d.problems, d.At(path, hint, fmt.Sprintf(format, args...)))
}

// At returns a problem placed at path, or at its nearest parent that the file has.
func (d *Document) At(path, hint, message string) error {
	if d.whole != nil {
		return d.whole.At(d.prefix+path, hint, message)
	}
	for {
		if at, ok := d.places[path]; ok || path == "" {
			return &Problem{File: d.name, Line: at.line, Column: at.column, Message: message, Hint: hint}
		}
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
	}
}

// CheckSchema records a problem unless the file's schema field is empty or want.
func (d *Document) CheckSchema(got, want string) {
	if got != "" && got != want {
		d.Problemf("schema", "this build reads "+want, "unknown schema %q", got)
	}
}

// Err joins the recorded problems. It is nil if there are none.
func (d *Document) Err() error {
	if d.whole != nil {
		return d.whole.Err()
	}
	return errors.Join(d.problems...)
}

// Unplaced returns a Document for values that came from flags, so that the same checks serve them.
func Unplaced() *Document { return &Document{} }

// Has reports whether the file gives a value at path.
func (d *Document) Has(path string) bool {
	if d.whole != nil {
		return d.whole.Has(d.prefix + path)
	}
	_, ok := d.places[path]
	return ok
}
