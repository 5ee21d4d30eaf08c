// Package oauth signs in to an http or sse target, as the MCP authorisation specification describes.
//
// A run is several processes with many connections, so they share one sign-in through a locked file. The target
// is untrusted, and so is every address that it names: see network.go. Each token goes to the redactor.
package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
)

// An account is this process's view of one sign-in.
type account struct {
	key    string
	target *target.Target
	config target.OAuth
	net    *network

	mu       sync.Mutex
	grant    grant
	prompted map[string]bool // the issuers to which a person has been sent for a first token
	gaveUp   error           // why that came to nothing
	stepUps  []string        // each set of scopes that was asked for later on
}

var accounts sync.Map // by key

// Transport signs in, unless a stored token serves, and returns a transport that adds the token to each request.
// The target must have an oauth block.
func Transport(ctx context.Context, t *target.Target) (http.RoundTripper, error) {
	config := t.OAuth.Expanded()
	key := schemas.Digest([]any{t.URL, config})
	unused := &account{key: key, target: t, config: config, net: newNetwork(t.URL, config), prompted: map[string]bool{}}
	stored, _ := accounts.LoadOrStore(key, unused)
	a := stored.(*account)
	_, err := a.token(ctx, rebuff{})
	return a, err
}

// maxSends is how often one request is sent: at first, with a renewed token, and with a wider one.
const maxSends = 3

// RoundTrip sends the request with a token. If the target refuses that, it sends it again with a better one.
func (a *account) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin(request.URL.String()) != origin(a.target.URL) {
		return nil, errors.New("the token is for the target alone")
	}
	token, err := a.token(request.Context(), rebuff{})
	if err != nil {
		return nil, err
	}
	response, err := send(request.Clone(request.Context()), token)
	canRepeat := request.Body == nil || request.GetBody != nil
	wasRenewed := false
	for sends := 1; err == nil && canRepeat; sends++ {
		asked := challengeIn(response)
		mayRenew := asked.wantsToken && !wasRenewed && sends < maxSends
		if !mayRenew && !asked.wantsScopes {
			break
		}
		_ = response.Body.Close()
		if sends == maxSends {
			return nil, failure(lacking(asked, "it asks for more each time"))
		}
		wasRenewed = wasRenewed || asked.wantsToken
		if token, err = a.token(request.Context(), rebuff{token, asked}); err == nil {
			response, err = sendAgain(request, token)
		}
	}
	if err != nil {
		return nil, err
	}
	return response, nil
}

func sendAgain(request *http.Request, token string) (_ *http.Response, err error) {
	again := request.Clone(request.Context())
	if request.Body != nil {
		if again.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	return send(again, token)
}

func send(request *http.Request, token string) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(request)
}

// A rebuff is a token that the target refused, with what it asked for instead. The zero value is none.
type rebuff struct {
	token string
	challenge
}

// token returns a live access token, other than the refused one.
func (a *account) token(ctx context.Context, refused rebuff) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.grant.serves(refused.token) {
		return a.grant.AccessToken, nil
	}
	err := withStored(ctx, a.key, func(g *grant) (err error) {
		switch {
		case g.serves(refused.token): // another process has renewed it
		case refused.wantsScopes:
			err = a.stepUp(ctx, g, refused.challenge)
		default:
			err = a.renew(ctx, g, refused)
		}
		a.grant = *g
		return err
	})
	if err != nil {
		return "", failure(err)
	}
	return a.grant.AccessToken, nil
}

// failure marks an error as that of the sign-in, unless the target itself is down.
func failure(err error) error {
	if _, down := errors.AsType[unreachable](err); down {
		return err
	}
	return fmt.Errorf("%w: %w", conn.ErrSignIn, err)
}
