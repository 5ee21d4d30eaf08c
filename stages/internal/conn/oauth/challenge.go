package oauth

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas/target"
)

var challengeParameter = lazy.Regexp(`([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))`)

// A challenge is what a target asks of a client whose token will not do. The zero value asks for nothing.
type challenge struct {
	wantsToken  bool   // the request had none, or one that is no good
	wantsScopes bool   // its token is good, and does not reach far enough
	metadata    string // the address of the target's own
	scopes      []string
}

// An unreachable is a failure to reach the target, which says nothing of its sign-in.
type unreachable struct{ error }

func (u unreachable) Unwrap() error { return u.error }

// Wanted reports whether an http or sse target asks for an OAuth sign-in, given the headers that it has.
func Wanted(ctx context.Context, t *target.Target) bool {
	ctx, cancel := context.WithTimeout(ctx, t.Timeout())
	defer cancel()
	asked, err := challengeOf(ctx, t, newNetwork(t.URL, target.OAuth{}))
	return err == nil && asked.metadata != ""
}

// challengeOf sends a ping without a token.
func challengeOf(ctx context.Context, t *target.Target, n *network) (asked challenge, err error) {
	method, body := http.MethodPost, `{"jsonrpc":"2.0","id":0,"method":"ping"}`
	if t.Transport == target.SSE {
		method, body = http.MethodGet, ""
	}
	request, err := http.NewRequestWithContext(ctx, method, t.URL, strings.NewReader(body))
	if err != nil {
		return asked, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range t.Headers {
		request.Header.Set(name, target.Expand(value))
	}
	response, err := n.client.Do(request)
	if err != nil {
		return asked, unreachable{err}
	}
	_ = response.Body.Close()
	return challengeIn(response), nil
}

// challengeIn reads a response's WWW-Authenticate header (RFC 6750).
func challengeIn(response *http.Response) challenge {
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return challenge{}
	}
	var asked challenge
	header := strings.Join(response.Header.Values("WWW-Authenticate"), ", ")
	for _, m := range challengeParameter.FindAllStringSubmatch(header, -1) {
		switch value := cmp.Or(m[2], m[3]); strings.ToLower(m[1]) {
		case "resource_metadata":
			asked.metadata = value
		case "scope":
			asked.scopes = strings.Fields(value)
		case "error":
			asked.wantsScopes = value == "insufficient_scope"
		}
	}
	if asked.wantsScopes {
		return asked
	}
	if response.StatusCode == http.StatusForbidden {
		return challenge{}
	}
	asked.wantsToken = true
	return asked
}
