package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
)

// wantFailure checks that a request ends as a failed sign-in that says why.
func wantFailure(t *testing.T, app *target.Target, why string) {
	t.Helper()
	signedIn, err := Transport(t.Context(), app)
	if err == nil {
		var response *http.Response
		if response, err = (&http.Client{Transport: signedIn}).Get(app.URL); err == nil {
			_ = response.Body.Close()
		}
	}
	if !errors.Is(err, conn.ErrSignIn) || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want %q", err, why)
	}
}

func TestScopesAddUpAcrossProcessesAndRenewals(t *testing.T) {
	r := newRealm(t)
	for _, scope := range []string{"write", "admin", "write"} {
		accounts.Clear()
		r.needs = func() string { return scope }
		r.post(t)
	}
	r.grants, r.revoked = append(r.grants, "somebody else's"), true
	r.post(t)
	const all = "client_credentials notes write admin"
	want := []string{"client_credentials notes", "client_credentials notes write", all, "somebody else's", all}
	if !slices.Equal(r.grants, want) {
		t.Errorf("got the grants %q", r.grants)
	}
}

func TestTheFilesScopesAreNeverExceeded(t *testing.T) {
	r := newRealm(t)
	r.needs = func() string { return "admin" }
	app := r.target("")
	app.OAuth.Scopes = []string{"read"}
	wantFailure(t, app, `the scope "admin"; to let droptest have that, add it to oauth.scopes`)
	if !slices.Equal(r.grants, []string{"client_credentials read"}) {
		t.Errorf("got the grants %q", r.grants)
	}
}

func TestATargetCannotAskForScopesWithoutEnd(t *testing.T) {
	r := newRealm(t)
	r.needs = func() string { return fmt.Sprint("scope-", len(r.grants)) }
	for range maxStepUps + 1 {
		wantFailure(t, r.target(""), "the target wants the scope")
	}
	if len(r.grants) != 1+maxStepUps {
		t.Errorf("got %d grants", len(r.grants))
	}
}

func TestAFailedStepUpKeepsTheToken(t *testing.T) {
	r := newRealm(t)
	r.post(t)
	r.needs, r.documents[serverPath] = func() string { return "admin" }, ""
	wantFailure(t, r.target(""), "asking for that failed")
	accounts.Clear()
	r.needs = nil
	r.post(t)
	if len(r.grants) != 1 {
		t.Errorf("got the grants %q", r.grants)
	}
}

func TestAClientIsNotShownToAnotherIssuer(t *testing.T) {
	r := newRealm(t)
	r.post(t)
	r.grants = append(r.grants, "somebody else's")
	r.documents[resourcePath] = `{"authorization_servers": ["SELF/new"]}`
	r.documents[serverPath+"/new"] = `{"issuer": "SELF/new", "token_endpoint": "SELF/token"}`
	for range 2 {
		wantFailure(t, r.target(""), "add `issuer: "+r.url+"/new`")
		accounts.Clear()
	}
	if len(r.grants) != 2 {
		t.Errorf("got the grants %q", r.grants)
	}
}

func TestAGrantWithoutAnIssuerGoesByItsTokenEndpoint(t *testing.T) {
	stored := grant{TokenURL: "https://login.test/oauth/token"}
	for issuer, want := range map[string]bool{"https://login.test": false, "https://other.test": true} {
		if got := stored.isFromAnother(provider{serverMetadata: defaultEndpoints(issuer)}); got != want {
			t.Errorf("%s: got %v", issuer, got)
		}
	}
}

func TestDefaultEndpointsAreOnlyForATargetThatWantsAToken(t *testing.T) {
	r := newRealm(t)
	clear(r.documents)
	r.post(t)
	open := r.target("")
	open.URL = r.url + "/asks-nothing"
	wantFailure(t, open, "publishes no")
}
