package mcpclient

import (
	"bufio"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
)

// A survivor is a [Receiver] whose session goes on after a message that is too long.
type survivor interface {
	// tooLong takes such a message, with all that is nested in it left out.
	tooLong(outline []byte)
}

// tooLong fails the one request that the message answers, or refuses the one that it makes.
func (b *bridge) tooLong(outline []byte) {
	var m envelope
	if json.Unmarshal(outline, &m) != nil || m.ID == nil {
		return
	}
	why := mcp.JSONRPCErrorDetails{Code: mcp.INTERNAL_ERROR, Message: "droptest guard: " + errTooLong.Error()}
	refusal := envelope{ID: m.ID, Error: encode(why)}.bytes()
	if m.Method == "" {
		b.Receive(refusal)
	} else {
		go b.Wire.Send(refusal, nil)
	}
}

// readLine returns the next line. Of one that is too long it returns errTooLong, with the part that it has read.
func readLine(from *bufio.Reader) (line []byte, err error) {
	for {
		part, err := from.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case !errors.Is(err, bufio.ErrBufferFull):
			return line, err
		case len(line) >= maxMessageBytes:
			return line, errTooLong
		}
	}
}

// skim reads the rest of a line that is too long, and returns its outline. The id may well come last.
func skim(start []byte, from *bufio.Reader) []byte {
	var o outline
	o.add(start)
	for {
		part, err := from.ReadSlice('\n')
		o.add(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return o.kept
		}
	}
}

const maxOutlineBytes = 4096

// An outline is the top level of a JSON object. A JSON decoder would not do, since it holds each string whole.
type outline struct {
	kept              []byte
	depth             int
	inString, escaped bool
}

func (o *outline) add(text []byte) {
	for _, c := range text {
		before := o.depth
		switch {
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.escaped, o.inString = c == '\\', c != '"'
		case c == '"':
			o.inString = true
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
		}
		if min(before, o.depth) <= 1 && len(o.kept) < maxOutlineBytes {
			o.kept = append(o.kept, c)
		}
	}
}
