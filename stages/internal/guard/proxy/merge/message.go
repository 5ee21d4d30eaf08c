package merge

import (
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/droptest/droptest/internal/rawjson"
)

type object = rawjson.Object

// A message is one of JSON-RPC, of any kind.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  mcp.MCPMethod   `json:"method,omitempty"`
	Params  object          `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

func (m message) bytes() []byte {
	m.JSONRPC = mcp.JSONRPC_VERSION
	return rawjson.Encode(m)
}

func (m message) result() (object, error) {
	if m.Result == nil {
		return nil, fmt.Errorf("it answered: %.200s", rawjson.ObjectOf(m.Error).Text("message"))
	}
	return rawjson.ObjectOf(m.Result), nil
}

// keyOf is the same for all the ways to write an id.
func keyOf(id json.RawMessage) string {
	var text string
	if json.Unmarshal(id, &text) == nil {
		return string(rawjson.Encode(text))
	}
	return string(id)
}
