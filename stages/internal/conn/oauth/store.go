package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/oauth2"

	"github.com/droptest/droptest/events/redact"
)

// A grant is a sign-in's tokens, with what it takes to renew them.
type grant struct {
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	RenewAt      time.Time `json:"renew_at,omitzero"`

	Issuer           string           `json:"issuer,omitempty"`
	Scope            string           `json:"scope,omitempty"` // all that were asked for, with spaces between them
	TokenURL         string           `json:"token_url"`
	AuthStyle        oauth2.AuthStyle `json:"auth_style"`
	Resource         string           `json:"resource"`
	ClientID         string           `json:"client_id"`
	RegisteredSecret string           `json:"registered_secret,omitempty"` // a configured secret is never stored
}

func (g *grant) serves(refused string) bool {
	live := g.RenewAt.IsZero() || time.Now().Before(g.RenewAt)
	return live && g.AccessToken != "" && g.AccessToken != refused
}

// isFromAnother reports whether another authorisation server than the provider made the grant.
func (g *grant) isFromAnother(p provider) bool {
	if g.Issuer != "" {
		return canonical(g.Issuer) != canonical(p.Issuer)
	}
	return g.TokenURL != "" && origin(g.TokenURL) != origin(p.TokenEndpoint) // earlier releases stored no issuer
}

func (g *grant) take(token *oauth2.Token) {
	g.AccessToken, g.RefreshToken, g.RenewAt = token.AccessToken, token.RefreshToken, time.Time{}
	if !token.Expiry.IsZero() {
		g.RenewAt = token.Expiry.Add(-min(30*time.Second, time.Until(token.Expiry)/4))
	}
	g.hide()
}

func (g *grant) hide() {
	for _, secret := range []string{g.AccessToken, g.RefreshToken, g.RegisteredSecret} {
		redact.Add(secret)
	}
}

// withStored lets change work on the stored grant while no other process can: a refresh token may be good for
// one use only.
func withStored(ctx context.Context, key string, change func(*grant) error) error {
	cache, err := os.UserCacheDir()
	path := filepath.Join(cache, "droptest", "oauth", key+".json")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return fmt.Errorf("there is no cache folder to keep the token in: %w", err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another droptest's sign-in: %w", err)
	}
	defer func() { _ = lock.Unlock() }()

	var g grant
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &g) != nil {
		g = grant{} // a missing or damaged file costs a sign-in
	}
	g.hide()
	before := g
	err = change(&g)
	if g == before {
		return err
	}
	return errors.Join(err, save(path, g))
}

func save(path string, g grant) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "new-") // with mode 0600
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	//nolint:gosec // this private file is where the tokens are kept
	if err := errors.Join(json.NewEncoder(temp).Encode(g), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
