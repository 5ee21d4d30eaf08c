// Package rawjson reads and writes pieces of JSON, and leaves the rest as it was written.
// Package jsontree is for JSON that has been decoded whole.
package rawjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"
)

// An Object is a JSON object whose values keep their bytes.
type Object map[string]json.RawMessage

// ObjectOf returns an empty object for anything but an object, so a field can always be set.
func ObjectOf(raw json.RawMessage) Object {
	var fields Object
	if json.Unmarshal(raw, &fields) != nil || fields == nil {
		return Object{}
	}
	return fields
}

// Text returns a field's value, or "" if that is not a string.
func (o Object) Text(field string) (text string) {
	_ = json.Unmarshal(o[field], &text)
	return text
}

// Encode writes a value on one line, and leaves <, > and & as they are.
// The value must be one that always encodes: decoded JSON, or a plain type of droptest's own.
func Encode(value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes())
}

// Escape writes each character that is not to be kept as a JSON escape.
func Escape(text string, keep func(rune) bool) string {
	var out strings.Builder
	for _, r := range text {
		if keep(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
