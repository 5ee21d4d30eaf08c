package proxy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/stages/internal/guard"
)

const maxMessageBytes = 16 << 20

// An object is a JSON object, read by exact key. Its values keep their bytes.
type object map[string]json.RawMessage

// objectOf returns nil for anything but an object.
func objectOf(raw json.RawMessage) (o object) {
	_ = json.Unmarshal(raw, &o)
	return o
}

// textOf returns "" for anything but a string.
func textOf(raw json.RawMessage) (text string) {
	_ = json.Unmarshal(raw, &text)
	return text
}

// spelt fails if a lenient decoder would take some other key for one of the names.
func (o object) spelt(names ...string) error {
	for key := range o {
		for _, name := range names {
			if key != name && guard.Alike(key, name) {
				return fmt.Errorf("the key %q could be taken for %q", key, name)
			}
		}
	}
	return nil
}

// A message is one JSON-RPC message.
type message struct {
	raw    []byte // without white space, so that no reader can see two lines in it
	fields object
	method string // empty in a response
	key    string // its id in one spelling; empty in a notification
}

// set changes one field.
func (m *message) set(field string, value any) {
	m.fields[field] = rawjson.Encode(value)
	m.raw = rawjson.Encode(m.fields)
}

// parse refuses a message that two decoders might read differently, or that fails a further check on its bytes.
// With an error it returns as much as it could read.
func parse(data []byte, check func(raw []byte) error) (message, error) {
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return message{}, errNotJSON
	}
	m := message{raw: compact.Bytes(), fields: objectOf(compact.Bytes())}
	m.method, m.key = textOf(m.fields["method"]), keyOf(m.fields["id"])
	answers := m.fields["result"] != nil || m.fields["error"] != nil
	switch {
	case m.fields == nil:
		return m, errors.New("a message must be one JSON object: batches are not relayed")
	case answers && m.fields["method"] != nil, !answers && m.method == "":
		return m, errors.New("a message must have either a method or an answer")
	case m.method != "" && m.fields["id"] != nil && m.key == "":
		return m, errors.New("an id must be a string or a number")
	}
	return m, cmp.Or(check(m.raw), m.fields.spelt("jsonrpc", "id", "method", "params", "result", "error"))
}

var errNotJSON = errors.New("the message is not JSON")

func (m message) isRequest() bool { return m.method != "" && m.key != "" }

// keyOf returns an id or a progress token in a form that survives decoding and encoding by the other side.
func keyOf(id json.RawMessage) string {
	if bytes.HasPrefix(id, []byte(`"`)) {
		return `"` + textOf(id)
	}
	number, err := strconv.ParseFloat(string(id), 64)
	switch {
	case err != nil:
		return ""
	case bytes.ContainsAny(id, ".eE"):
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return string(id)
}

// unambiguous is the check on a client's message, all of which the guard may have to read as the server does.
func unambiguous(raw []byte) error {
	if !utf8.Valid(raw) {
		return errors.New("the message is not UTF-8")
	}
	return distinctKeys(raw)
}

// distinctKeys fails if any object in valid JSON has a key twice.
func distinctKeys(raw []byte) error {
	_, err := jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowInvalidUTF8(true)).ReadValue()
	if at, placed := errors.AsType[*jsontext.SyntacticError](err); placed && errors.Is(err, jsontext.ErrDuplicateName) {
		return givenTwice(at.JSONPointer.LastToken())
	}
	return err
}

// distinctFields is the check on a server's message. It looks no deeper, since a result is the server's own affair.
func distinctFields(raw []byte) error {
	lenient := []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
	decoder, seen := jsontext.NewDecoder(bytes.NewBuffer(raw), lenient...), map[string]bool{}
	_, err := decoder.ReadToken() // the opening brace
	for ; err == nil && decoder.PeekKind() == '"'; err = decoder.SkipValue() {
		key, _ := decoder.ReadToken() // the JSON is valid
		if seen[key.String()] {
			return givenTwice(key.String())
		}
		seen[key.String()] = true
	}
	return err
}

func givenTwice(key string) error { return fmt.Errorf("the key %q is given twice", key) }

// An envelope is a message of the guard's own.
type envelope struct {
	JSONRPC string                   `json:"jsonrpc"`
	ID      json.RawMessage          `json:"id,omitempty"`
	Method  string                   `json:"method,omitempty"`
	Params  any                      `json:"params,omitempty"`
	Result  any                      `json:"result,omitempty"`
	Error   *mcp.JSONRPCErrorDetails `json:"error,omitempty"`
}

func (e envelope) bytes() []byte {
	e.JSONRPC = mcp.JSONRPC_VERSION
	return rawjson.Encode(e)
}

// failure returns the error that answers m.
func failure(m message, code int, why string) envelope {
	id := json.RawMessage("null")
	if m.isRequest() {
		id = m.fields["id"]
	}
	return envelope{ID: id, Error: &mcp.JSONRPCErrorDetails{Code: code, Message: signature + why}}
}

// signature starts everything that the guard says in its own name.
const signature = "droptest guard: "
