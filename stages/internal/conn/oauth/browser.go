package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/oauth2"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
)

const patience = 5 * time.Minute // for a person to sign in

// inBrowser runs the authorisation code flow with PKCE.
func (a *account) inBrowser(ctx context.Context, p provider, g *grant) error {
	if err := a.net.vet(ctx, p.AuthorizationEndpoint); err != nil {
		return fmt.Errorf("the sign-in page %q: %w", p.AuthorizationEndpoint, err)
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", a.config.RedirectPort))
	if err != nil {
		return fmt.Errorf("%w; free the port, or change oauth.redirect_port", err)
	}
	defer func() { _ = listener.Close() }()
	config := oauth2.Config{RedirectURL: "http://" + listener.Addr().String() + "/callback", Scopes: a.scopesFor(p)}
	if g.ClientID == "" && p.TakesClientDocuments {
		g.ClientID = a.config.ClientMetadataURL
	}
	if g.ClientID == "" {
		if err := a.register(ctx, p, config, g); err != nil {
			return err
		}
	}
	config.ClientID, config.ClientSecret = g.ClientID, a.secret(g)
	config.Endpoint = oauth2.Endpoint{AuthURL: p.AuthorizationEndpoint, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle}

	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	resource := oauth2.SetAuthURLParam("resource", p.resource)
	page := config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier), resource)
	cli.Notef("sign in to %s in a browser on this machine: %s", a.target.Family, page)
	openBrowser(page)
	answer, err := awaitRedirect(ctx, listener, state)
	if err != nil {
		return err
	}
	code, err := codeIn(answer, p)
	if err != nil {
		return err
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, a.net.client)
	token, err := config.Exchange(ctx, code, oauth2.VerifierOption(verifier), resource)
	if err != nil {
		return tokenError(err)
	}
	g.take(token)
	return nil
}

// scopesFor adds offline_access to the scopes that the target asked for, if the server has it: such servers give
// no refresh token without it.
func (a *account) scopesFor(p provider) []string {
	const offline = "offline_access"
	askedByTarget := len(a.config.Scopes) == 0 && len(p.scopes) > 0
	if askedByTarget && slices.Contains(p.ScopesSupported, offline) && !slices.Contains(p.scopes, offline) {
		return append(p.scopes, offline)
	}
	return p.scopes
}

// codeIn returns the authorisation code in a redirect, if that came from the right server (RFC 9207).
func codeIn(answer url.Values, p provider) (string, error) {
	code := answer.Get("code")
	redact.Add(code)
	namesIssuer := answer.Has("iss") || p.AuthorizationResponseIssParameterSupported
	if namesIssuer && p.Issuer != "" && answer.Get("iss") != p.Issuer {
		return "", fmt.Errorf("the answer did not come from %s", p.Issuer)
	}
	if code == "" {
		return "", refusal(cmp.Or(answer.Get("error"), "no code") + " " + answer.Get("error_description"))
	}
	return code, nil
}

// awaitRedirect returns the query of the first request that carries the state. Any other is turned away,
// and does not end the wait: every page in the browser can reach this port.
func awaitRedirect(ctx context.Context, listener net.Listener, state string) (url.Values, error) {
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: requestTimeout, ErrorLog: log.New(io.Discard, "", 0)}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hasState := subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("state")), []byte(state)) == 1
		if r.URL.Path != "/callback" || !hasState {
			http.Error(w, "This is not the sign-in that droptest is waiting for.", http.StatusBadRequest)
			return
		}
		fmt.Fprintln(w, "droptest has the answer. You can close this page.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	})
	go func() { _ = server.Serve(listener) }()
	defer func() {
		closing, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(closing) // lets the page reach the browser
	}()
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(patience):
		return nil, errors.New("nobody signed in within 5 minutes; " +
			"where there is no browser, use the client_credentials flow")
	}
}
