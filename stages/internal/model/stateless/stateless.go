// Package stateless holds what protocol 2026-07-28 asks of any server, for the guard and the agent's proxy.
//
// That era has no handshake and no session: each request says in its _meta which version it speaks, and what its
// client can do.
package stateless

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

// The methods that the era has dropped.
var dropped = []mcp.MCPMethod{
	mcp.MethodInitialize, mcp.MethodPing, mcp.MethodSetLogLevel,
	mcp.MethodResourcesSubscribe, mcp.MethodResourcesUnsubscribe, mcp.MethodTasksResult, mcp.MethodTasksList,
}

// The methods whose results must say for how long they may be kept.
var cacheable = []mcp.MCPMethod{
	mcp.MethodServerDiscover, mcp.MethodToolsList, mcp.MethodPromptsList,
	mcp.MethodResourcesList, mcp.MethodResourcesTemplatesList, mcp.MethodResourcesRead,
}

// Meta is what a request says of itself.
type Meta struct {
	Version      string                     `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities map[string]json.RawMessage `json:"io.modelcontextprotocol/clientCapabilities"`
	Client       json.RawMessage            `json:"io.modelcontextprotocol/clientInfo"`
	LogLevel     mcp.LoggingLevel           `json:"io.modelcontextprotocol/logLevel"`
	Progress     json.RawMessage            `json:"progressToken"`
}

// A Request is a client's request, of either era.
type Request struct {
	Meta
	Method mcp.MCPMethod
	params json.RawMessage
	header http.Header
}

// Read takes a request's parts. The header is nil over stdio.
func Read(method string, params json.RawMessage, header http.Header) Request {
	var read struct {
		Meta Meta `json:"_meta"`
	}
	_ = json.Unmarshal(params, &read) // a field of the wrong type is as good as absent
	return Request{Meta: read.Meta, Method: mcp.MCPMethod(method), params: params, header: header}
}

// InEra reports whether the request is meant as one of the stateless era. It may still have a fault.
func (r Request) InEra() bool {
	if r.Method == mcp.MethodServerDiscover || mcp.IsModernProtocol(r.Version) {
		return true
	}
	return r.Method != mcp.MethodInitialize && mcp.IsModernProtocol(r.header.Get(mcp.HeaderProtocolVersion))
}

// Fault returns the error that a request of the stateless era must be refused with, or nil.
func (r Request) Fault() *mcp.JSONRPCErrorDetails {
	switch {
	case r.Version == "" || r.Capabilities == nil:
		const why = "_meta must give the protocol version and the client's capabilities"
		return &mcp.JSONRPCErrorDetails{Code: mcp.INVALID_PARAMS, Message: why}
	case r.header != nil && r.header.Get(mcp.HeaderProtocolVersion) != r.Version:
		const why = "the MCP-Protocol-Version header differs from the version in _meta"
		return &mcp.JSONRPCErrorDetails{Code: mcp.HEADER_MISMATCH, Message: why}
	case !mcp.IsValidProtocolVersion(r.Version):
		return Unsupported(r.Version, mcp.ValidProtocolVersions)
	}
	if r.header != nil {
		if err := mcp.ValidateStandardHeaders(r.header.Get, r.Version, r.Method, r.params); err != nil {
			return &mcp.JSONRPCErrorDetails{Code: mcp.HEADER_MISMATCH, Message: err.Error()}
		}
	}
	if slices.Contains(dropped, r.Method) {
		return &mcp.JSONRPCErrorDetails{Code: mcp.METHOD_NOT_FOUND, Message: "the stateless era has no such method"}
	}
	return nil
}

// HeaderFault returns the error for an HTTP request, of either era, whose header names an unknown version.
func HeaderFault(header http.Header) *mcp.JSONRPCErrorDetails {
	if version := header.Get(mcp.HeaderProtocolVersion); version != "" && !mcp.IsValidProtocolVersion(version) {
		return Unsupported(version, mcp.ValidProtocolVersions)
	}
	return nil
}

// Unsupported returns the error that tells a client which versions to choose from.
func Unsupported(version string, supported []string) *mcp.JSONRPCErrorDetails {
	return &mcp.JSONRPCErrorDetails{
		Code:    mcp.UNSUPPORTED_PROTOCOL_VERSION,
		Message: "this protocol version is not supported",
		Data: struct {
			Supported []string `json:"supported"`
			Requested string   `json:"requested"`
		}{supported, version},
	}
}

// Status returns the HTTP status that goes with an error's code, once a request has been found sound.
func Status(code int) int {
	switch code {
	case mcp.METHOD_NOT_FOUND:
		return http.StatusNotFound
	case mcp.HEADER_MISMATCH, mcp.MISSING_REQUIRED_CLIENT_CAPABILITY, mcp.UNSUPPORTED_PROTOCOL_VERSION:
		return http.StatusBadRequest
	}
	return http.StatusOK
}

// FaultStatus returns the HTTP status that goes with a [Request.Fault].
func FaultStatus(fault *mcp.JSONRPCErrorDetails) int {
	return max(Status(fault.Code), http.StatusBadRequest)
}

// Complete adds to a final result the fields that the era requires, where it lacks them.
func Complete(method mcp.MCPMethod, result map[string]json.RawMessage) {
	defaults := map[string]string{"resultType": `"complete"`}
	if slices.Contains(cacheable, method) {
		defaults["ttlMs"], defaults["cacheScope"] = "0", `"private"`
	}
	for field, value := range defaults {
		if result[field] == nil {
			result[field] = json.RawMessage(value)
		}
	}
}

// A Discovery is the result of server/discover, before [Complete].
type Discovery struct {
	Versions     []string `json:"supportedVersions"`
	Capabilities any      `json:"capabilities"`
	Instructions string   `json:"instructions,omitempty"`
	Meta         struct {
		Server any `json:"io.modelcontextprotocol/serverInfo,omitempty"`
	} `json:"_meta"`
}

// Discovered returns the discovery of a server that speaks both eras.
func Discovered(server, capabilities any, instructions string) Discovery {
	found := Discovery{Versions: mcp.ValidProtocolVersions, Capabilities: capabilities, Instructions: instructions}
	found.Meta.Server = server
	return found
}
