package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/droptest/droptest/events/redact"
)

// A refusal is the authorisation server's no, as opposed to its failure.
type refusal string

func (r refusal) Error() string {
	return "the authorisation server refused: " + redact.Line(string(r), 200)
}

// asClient runs the client credentials flow.
func (a *account) asClient(ctx context.Context, p provider, g *grant) error {
	return a.request(ctx, g, p.scopes, url.Values{})
}

// refresh does without the library's token source, which cannot send the resource.
func (a *account) refresh(ctx context.Context, g *grant) error {
	form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}}
	// An interrupt must not lose the only copy of a rotated token.
	return a.request(context.WithoutCancel(ctx), g, nil, form)
}

func (a *account) request(ctx context.Context, g *grant, scopes []string, form url.Values) error {
	form.Set("resource", g.Resource)
	config := clientcredentials.Config{ClientID: g.ClientID, ClientSecret: a.secret(g),
		TokenURL: g.TokenURL, AuthStyle: g.AuthStyle, Scopes: scopes, EndpointParams: form}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, a.net.client))
	if err != nil {
		return tokenError(err)
	}
	g.take(token)
	return nil
}

func (a *account) secret(g *grant) string { return cmp.Or(a.config.ClientSecret, g.RegisteredSecret) }

// tokenError leaves out the response's body, which the library would quote.
func tokenError(err error) error {
	failed, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return err
	}
	if status := failed.Response.StatusCode; status >= 500 || status == http.StatusTooManyRequests {
		return fmt.Errorf("the token endpoint answered with status %d", status)
	}
	return refusal(cmp.Or(failed.ErrorCode, failed.Response.Status) + " " + failed.ErrorDescription)
}

func authStyle(secret string, methods ...string) oauth2.AuthStyle {
	if secret == "" || slices.Equal(methods, []string{"client_secret_post"}) {
		return oauth2.AuthStyleInParams
	}
	return oauth2.AuthStyleAutoDetect
}
