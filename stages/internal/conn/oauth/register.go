package oauth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/oauth2"
)

type registration struct {
	Name          string   `json:"client_name"`
	Type          string   `json:"application_type"`
	RedirectURLs  []string `json:"redirect_uris"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
	AuthMethod    string   `json:"token_endpoint_auth_method"`
	Scope         string   `json:"scope,omitempty"`
}

// register makes droptest a client of the authorisation server (RFC 7591).
func (a *account) register(ctx context.Context, p provider, config oauth2.Config, g *grant) error {
	hint := "register a client yourself, and give it as oauth.client_id"
	if p.TakesClientDocuments {
		hint += ", or host a client ID metadata document, and give its address as oauth.client_metadata_url"
	}
	if p.RegistrationEndpoint == "" {
		return errors.New("the authorisation server does not register clients; " + hint)
	}
	body, _ := json.Marshal(registration{ // strings always encode
		Name: "droptest", Type: "native", AuthMethod: "none",
		RedirectURLs: []string{config.RedirectURL}, Scope: strings.Join(config.Scopes, " "),
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	})
	var client struct {
		ID         string `json:"client_id"`
		Secret     string `json:"client_secret"`
		AuthMethod string `json:"token_endpoint_auth_method"`
	}
	if err := a.net.fetch(ctx, p.RegistrationEndpoint, bytes.NewReader(body), &client); err != nil {
		return fmt.Errorf("registering: %w; %s", err, hint)
	}
	if client.ID == "" {
		return errors.New("registering gave no client id; " + hint)
	}
	if client.AuthMethod == "none" {
		client.Secret = ""
	}
	g.ClientID, g.RegisteredSecret, g.AuthStyle = client.ID, client.Secret, authStyle(client.Secret, client.AuthMethod)
	g.hide()
	return nil
}
