package target

import (
	"net/url"
	"strings"

	"github.com/droptest/droptest/events/redact"
)

// OAuth says how to sign in. What it leaves out is discovered from the target.
type OAuth struct {
	Flow              Flow     `json:"flow,omitempty" jsonschema:"by default client_credentials if there is a client_secret, else browser"`
	ClientID          string   `json:"client_id,omitempty" jsonschema:"if unset, droptest registers itself"`
	ClientSecret      string   `json:"client_secret,omitempty"`
	ClientMetadataURL string   `json:"client_metadata_url,omitempty" jsonschema:"the https address of a client ID metadata document that you host"`
	Scopes            []string `json:"scopes,omitempty" jsonschema:"the only scopes to ask for; by default those that the target wants"`
	Issuer            string   `json:"issuer,omitempty" jsonschema:"the only authorisation server to use"`
	AuthorizationURL  string   `json:"authorization_url,omitempty"`
	TokenURL          string   `json:"token_url,omitempty"`
	Resource          string   `json:"resource,omitempty" jsonschema:"what tokens are for; by default the target's url"`
	RedirectPort      int      `json:"redirect_port,omitempty" jsonschema:"the port of the loopback redirect; by default a free one"`
}

// A Flow is a way to get a token.
type Flow string

// The flows.
const (
	Browser           Flow = "browser"
	ClientCredentials Flow = "client_credentials"
)

// Values lists the flows.
func (Flow) Values() []string { return []string{"browser", "client_credentials"} }

// Expanded returns o with its variables replaced and its flow decided.
func (o OAuth) Expanded() OAuth {
	if o.Flow == "" {
		o.Flow = Browser
		if o.ClientSecret != "" {
			o.Flow = ClientCredentials
		}
	}
	for _, field := range o.texts() {
		*field = Expand(*field)
	}
	o.Scopes = strings.Fields(Expand(strings.Join(o.Scopes, " ")))
	return o
}

func (o *OAuth) texts() map[string]*string {
	return map[string]*string{"client_id": &o.ClientID, "client_secret": &o.ClientSecret, "issuer": &o.Issuer,
		"authorization_url": &o.AuthorizationURL, "token_url": &o.TokenURL, "resource": &o.Resource,
		"client_metadata_url": &o.ClientMetadataURL}
}

// SendsAuthorization reports whether the file has an Authorization header of its own.
func (f *File) SendsAuthorization() bool {
	for name := range f.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	return false
}

func (t *Target) checkOAuth() {
	o, doc := t.OAuth, t.doc
	if o == nil {
		return
	}
	if t.Transport != HTTP && t.Transport != SSE {
		doc.Problemf("oauth", "give a stdio server its credentials in `env`", "oauth is for http and sse targets")
	}
	if t.SendsAuthorization() {
		doc.Problemf("headers", "keep one of them", "both oauth and an Authorization header are set")
	}
	hasClient := o.ClientID != "" && o.ClientSecret != ""
	needsClientID := o.ClientSecret != "" || o.TokenURL != ""
	switch flow := o.Expanded().Flow; {
	case flow == ClientCredentials && !hasClient:
		doc.Problemf("oauth", "add `client_id` and `client_secret: ${VAR}`",
			"the client_credentials flow needs a client id and a secret")
	case o.ClientID == "" && needsClientID:
		doc.Problemf("oauth", "add `client_id`, or leave the client and its endpoints to be discovered",
			"oauth has no client id")
	case flow == Browser && (o.AuthorizationURL == "") != (o.TokenURL == ""):
		doc.Problemf("oauth", "give both, or only `issuer`",
			"the browser flow takes authorization_url and token_url together")
	}
	if o.ClientMetadataURL != "" && o.ClientID != "" {
		doc.Problemf("oauth.client_metadata_url", "keep one of them", "both client_id and client_metadata_url are set")
	}
	if o.RedirectPort > 65535 {
		doc.Problemf("oauth.redirect_port", "write a port up to 65535", "there is no port %d", o.RedirectPort)
	}
}

func (t *Target) checkOAuthEnvironment() {
	for field, text := range t.OAuth.texts() {
		t.checkSet("oauth."+field, *text)
	}
	t.checkSet("oauth.scopes", strings.Join(t.OAuth.Scopes, " "))
	o := t.OAuth.Expanded()
	redact.Add(o.ClientSecret)
	if o.ClientMetadataURL != "" && !namesDocument(o.ClientMetadataURL) {
		t.doc.Problemf("oauth.client_metadata_url", "write an address such as https://example.com/droptest.json",
			"a client ID metadata document needs an https address with a path, and with no login or fragment")
	}
	for field, address := range map[string]string{
		"url":                     t.URL,
		"oauth.issuer":            o.Issuer,
		"oauth.authorization_url": o.AuthorizationURL,
		"oauth.token_url":         o.TokenURL,
	} {
		if address != "" && !variable.MatchString(address) && !Confidential(address) {
			t.doc.Problemf(field, "write a full https address; plain http is for this machine only",
				"%s would carry credentials in the clear", field)
		}
	}
}

// namesDocument reports whether an address may serve as a client id.
func namesDocument(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.User != nil || u.Fragment != "" {
		return false
	}
	return u.Scheme == "https" && u.Host != "" && len(u.Path) > 1
}
