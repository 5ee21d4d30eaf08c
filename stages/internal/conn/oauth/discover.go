package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/client/transport"

	"github.com/droptest/droptest/schemas/target"
)

// resourceMetadata is what a target says of itself (RFC 9728).
type resourceMetadata struct {
	Resource string   `json:"resource"`
	Servers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// serverMetadata is what an authorisation server says of itself (RFC 8414). Only the type is the MCP library's:
// its discovery guesses at endpoints when a document is refused, and does not return the target's scopes.
type serverMetadata struct {
	transport.AuthServerMetadata
	TakesClientDocuments bool `json:"client_id_metadata_document_supported"`
}

// A provider is where to sign in, and what to ask for.
type provider struct {
	serverMetadata
	resource string
	scopes   []string
}

// discover finds what the target file leaves out. It starts from the target's last challenge, or else asks for one.
func (a *account) discover(ctx context.Context, asked challenge) (_ provider, err error) {
	config := a.config
	p := provider{resource: cmp.Or(config.Resource, canonical(a.target.URL)), scopes: config.Scopes}
	if config.TokenURL != "" {
		p.Issuer, p.AuthorizationEndpoint, p.TokenEndpoint = config.Issuer, config.AuthorizationURL, config.TokenURL
		return p, nil
	}
	if asked.metadata == "" {
		tokenless, err := challengeOf(ctx, a.target, a.net)
		if err != nil {
			return p, err
		}
		asked.metadata, asked.wantsToken = tokenless.metadata, asked.wantsToken || tokenless.wantsToken
		asked.scopes = union(tokenless.scopes, asked.scopes)
	}
	about, err := a.describeTarget(ctx, asked.metadata)
	if err != nil {
		return p, err
	}
	p.resource = cmp.Or(config.Resource, about.Resource, p.resource)
	for _, scopes := range [][]string{asked.scopes, about.Scopes} {
		if len(p.scopes) == 0 {
			p.scopes = scopes
		}
	}
	// A target without metadata is its own authorisation server, as in the protocol's version 2025-03-26.
	issuer := cmp.Or(config.Issuer, cmp.Or(about.Servers...), origin(a.target.URL))
	p.serverMetadata, err = a.describeServer(ctx, issuer)
	isItsOwnServer := config.Issuer == "" && len(about.Servers) == 0
	wantsSignIn := asked.wantsToken || asked.wantsScopes
	if errors.Is(err, errNoServerMetadata) && isItsOwnServer && wantsSignIn {
		p.serverMetadata, err = defaultEndpoints(issuer), nil
	}
	if err != nil {
		return p, err
	}
	secretGoesTo := origin(p.TokenEndpoint)
	if config.ClientSecret != "" && config.Issuer == "" && secretGoesTo != origin(a.target.URL) {
		return p, fmt.Errorf("the target wants the client secret sent to %s; "+
			"if that server issued it, add `issuer: %s` under oauth", secretGoesTo, issuer)
	}
	if config.Flow == target.Browser && !slices.Contains(p.CodeChallengeMethodsSupported, "S256") {
		return p, errors.New("the authorisation server does not offer PKCE with S256; " +
			"if it has it all the same, give oauth.authorization_url and oauth.token_url")
	}
	return p, nil
}

// defaultEndpoints are those of a server of the protocol's version 2025-03-26 that publishes no metadata.
// That version requires PKCE.
func defaultEndpoints(base string) (server serverMetadata) {
	server.Issuer, server.CodeChallengeMethodsSupported = base, []string{"S256"}
	server.AuthorizationEndpoint = base + "/authorize"
	server.TokenEndpoint = base + "/token"
	server.RegistrationEndpoint = base + "/register"
	return server
}

// newGrant returns a grant that has no token yet.
func (a *account) newGrant(p provider) grant {
	return grant{
		Issuer: p.Issuer, TokenURL: p.TokenEndpoint, Resource: p.resource, Scope: strings.Join(p.scopes, " "),
		ClientID: a.config.ClientID, AuthStyle: authStyle(a.config.ClientSecret, p.TokenEndpointAuthMethodsSupported...),
	}
}

func (a *account) describeTarget(ctx context.Context, named string) (resourceMetadata, error) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	base, path := split(a.target.URL)
	places := []string{base + wellKnown + path, base + wellKnown}
	if named != "" {
		places = []string{named}
	}
	about, err := first[resourceMetadata](ctx, a.net, places)
	if errors.Is(err, errAbsent) {
		return resourceMetadata{}, nil
	}
	// A target that passed itself off as another resource would be handed that resource's token.
	isItsOwn := about.Resource == "" || covers(about.Resource, a.target.URL)
	if err == nil && !isItsOwn && a.config.Resource == "" {
		err = fmt.Errorf("the target asks for a token that is meant for %s; "+
			"if that is its own name, give it as oauth.resource", about.Resource)
	}
	return about, err
}

// covers reports whether a resource is the address, or a parent of it.
func covers(resource, address string) bool {
	return origin(resource) == origin(address) && strings.HasPrefix(canonical(address)+"/", canonical(resource)+"/")
}

var errNoServerMetadata = errors.New("publishes no authorisation server metadata")

func (a *account) describeServer(ctx context.Context, issuer string) (serverMetadata, error) {
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	base, path := split(issuer)
	places := []string{base + oauth + path, base + openID + path, base + path + openID}
	server, err := first[serverMetadata](ctx, a.net, places)
	switch {
	case errors.Is(err, errAbsent), err == nil && server.TokenEndpoint == "":
		err = fmt.Errorf("%s %w; give oauth.issuer, or oauth.token_url", issuer, errNoServerMetadata)
	case err == nil && strings.TrimSuffix(server.Issuer, "/") != strings.TrimSuffix(issuer, "/"):
		err = fmt.Errorf("the metadata of %s is that of another issuer, %q", issuer, server.Issuer)
	}
	return server, err
}

// first returns the document at the first of the places that has one.
func first[T any](ctx context.Context, n *network, places []string) (document T, err error) {
	for _, place := range slices.Compact(places) {
		document = *new(T)
		if err = n.fetch(ctx, place, nil, &document); !errors.Is(err, errAbsent) {
			break
		}
	}
	return document, err
}

// split returns an address's origin, and its path without a final slash.
func split(address string) (base, path string) {
	if u, err := url.Parse(address); err == nil {
		path = strings.TrimSuffix(u.EscapedPath(), "/")
	}
	return origin(address), path
}

func canonical(address string) string {
	base, path := split(address)
	return base + path
}
