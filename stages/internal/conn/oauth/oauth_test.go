package oauth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/oauth2"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas/target"
)

// A realm is a target that is its own authorisation server. It takes only the latest token.
type realm struct {
	url       string
	documents map[string]string // by path; SELF stands for the realm's address
	grants    []string          // the type and scope of each request for a token
	revoked   bool              // its refresh tokens
	needs     func() string     // the scope that a request needs; none if nil
}

const (
	resourcePath = "/.well-known/oauth-protected-resource/mcp"
	serverPath   = "/.well-known/oauth-authorization-server"
)

func newRealm(t *testing.T) *realm {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := &realm{documents: map[string]string{
		resourcePath: `{"resource": "SELF/mcp", "authorization_servers": ["SELF"], "scopes_supported": ["notes"]}`,
		serverPath:   `{"issuer": "SELF", "token_endpoint": "SELF/token", "registration_endpoint": "SELF/register"}`,
	}}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	t.Cleanup(accounts.Clear)
	r.url = server.URL
	return r
}

func (r *realm) token() string { return fmt.Sprint("access-token-", len(r.grants)) }

func (r *realm) lacksScope() bool {
	return r.needs != nil && !slices.Contains(strings.Fields(r.grants[len(r.grants)-1]), r.needs())
}

func (r *realm) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch path := request.URL.Path; {
	case path == "/token" && r.revoked && request.FormValue("grant_type") == "refresh_token":
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"error": "invalid_grant"}`)
	case path == "/token":
		r.grants = append(r.grants, strings.TrimSpace(request.FormValue("grant_type")+" "+request.FormValue("scope")))
		_ = json.NewEncoder(w).Encode(map[string]string{"access_token": r.token(), "refresh_token": "refresh-token"})
	case path == "/mcp" && request.Header.Get("Authorization") == "Bearer "+r.token() && r.lacksScope():
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+r.needs()+`"`)
		w.WriteHeader(http.StatusForbidden)
	case path == "/mcp" && request.Header.Get("Authorization") == "Bearer "+r.token():
		_, _ = io.Copy(w, request.Body)
	case path == "/mcp":
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+r.url+resourcePath+`"`)
		w.WriteHeader(http.StatusUnauthorized)
	case r.documents[path] != "":
		_, _ = io.WriteString(w, strings.ReplaceAll(r.documents[path], "SELF", r.url))
	default:
		http.NotFound(w, request)
	}
}

func (r *realm) target(flow target.Flow) *target.Target {
	config := &target.OAuth{Flow: target.ClientCredentials, ClientID: "ci", ClientSecret: "client-secret"}
	if flow == target.Browser {
		config = &target.OAuth{Flow: target.Browser}
	}
	return &target.Target{File: target.File{Transport: target.HTTP, URL: r.url + "/mcp", OAuth: config}}
}

func (r *realm) account(flow target.Flow) *account {
	app := r.target(flow)
	return &account{target: app, config: *app.OAuth, net: newNetwork(app.URL, *app.OAuth)}
}

// post signs in, and checks that a request with a body reaches the target.
func (r *realm) post(t *testing.T) {
	t.Helper()
	signedIn, err := Transport(t.Context(), r.target(""))
	if err != nil {
		t.Fatal(err)
	}
	response, err := (&http.Client{Transport: signedIn}).Post(r.url+"/mcp", "text/plain", strings.NewReader("hello"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); string(body) != "hello" {
		t.Errorf("got status %d and %q", response.StatusCode, body)
	}
}

func TestProcessesShareOneSignIn(t *testing.T) {
	r := newRealm(t)
	r.post(t)
	accounts.Clear() // as in another process
	r.post(t)
	if !slices.Equal(r.grants, []string{"client_credentials notes"}) {
		t.Errorf("got the grants %q", r.grants)
	}
	if got := redact.Text(r.token()); got != redact.Mask {
		t.Errorf("the token is shown as %s", got)
	}
}

func TestARefusedTokenIsRenewedAndTheRequestRepeated(t *testing.T) {
	for revoked, want := range map[bool]string{false: "refresh_token", true: "client_credentials notes"} {
		t.Run(want, func(t *testing.T) {
			r := newRealm(t)
			r.post(t)
			r.grants, r.revoked = append(r.grants, "somebody else's"), revoked
			r.post(t)
			if got := r.grants[len(r.grants)-1]; got != want {
				t.Errorf("got the grant %q", got)
			}
		})
	}
}

func TestTheTokenGoesToTheTargetAlone(t *testing.T) {
	r, other := newRealm(t), newRealm(t)
	signedIn, err := Transport(t.Context(), r.target(""))
	if err != nil {
		t.Fatal(err)
	}
	response, err := (&http.Client{Transport: signedIn}).Get(other.url)
	if err == nil {
		_ = response.Body.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "for the target alone") {
		t.Errorf("got %v", err)
	}
}

func TestWantedAsksOnlyForAChallenge(t *testing.T) {
	r := newRealm(t)
	app := r.target("")
	if !Wanted(t.Context(), app) {
		t.Error("a challenge was missed")
	}
	app.Headers = map[string]string{"Authorization": "Bearer " + r.token()}
	if Wanted(t.Context(), app) {
		t.Error("a sign-in is wanted although the header serves")
	}
}

func TestDiscoveryDoesNotTakeTheTargetsWord(t *testing.T) {
	for name, c := range map[string]struct {
		flow                 target.Flow
		path, document, want string
	}{
		"its parent as the resource": {"", resourcePath, `{"resource": "SELF/"}`, ""},
		"no metadata of its own":     {"", resourcePath, "", ""},
		"another resource":           {"", resourcePath, `{"resource": "https://bank.test"}`, "meant for"},
		"a sibling resource":         {"", resourcePath, `{"resource": "SELF/mc"}`, "meant for"},
		"no server metadata":         {"", serverPath, "", "publishes no"},
		"another issuer":             {"", serverPath, `{"issuer": "SELF/b", "token_endpoint": "SELF"}`, "another issuer"},
		"the secret sent elsewhere": {
			"", serverPath, `{"issuer": "SELF", "token_endpoint": "https://a.test"}`, "wants the client secret"},
		"no PKCE": {target.Browser, "", "", "does not offer PKCE"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t)
			r.documents[c.path] = c.document
			_, err := r.account(c.flow).discover(t.Context(), challenge{})
			if !strings.Contains(fmt.Sprint(err), cmp.Or(c.want, "<nil>")) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestRegistration(t *testing.T) {
	for document, want := range map[string]grant{
		`{"client_id": "c", "client_secret": "issued-secret"}`: {ClientID: "c", RegisteredSecret: "issued-secret"},
		`{"client_id": "c", "client_secret": "unused", "token_endpoint_auth_method": "none"}`: {
			ClientID: "c", AuthStyle: oauth2.AuthStyleInParams},
		`{}`: {},
	} {
		r := newRealm(t)
		r.documents["/register"] = document
		p := provider{serverMetadata: defaultEndpoints(r.url)}
		var got grant
		err := r.account(target.Browser).register(t.Context(), p, oauth2.Config{}, &got)
		if got != want || (err != nil) != (want.ClientID == "") {
			t.Errorf("%s: got %+v, %v", document, got, err)
		}
	}
}

func TestOnlyTheRedirectWithOurStateEndsTheWait(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for _, path := range []string{"/callback?state=x&code=1", "/?state=ours&code=2", "/callback?state=ours&code=3"} {
			if response, err := http.Get("http://" + listener.Addr().String() + path); err == nil {
				_ = response.Body.Close()
			}
		}
	}()
	if answer, err := awaitRedirect(t.Context(), listener, "ours"); err != nil || answer.Get("code") != "3" {
		t.Errorf("got %v, %v", answer, err)
	}
}

func TestACodeIsTakenOnlyFromTheIssuer(t *testing.T) {
	for _, c := range []struct {
		query       string
		sendsIssuer bool
		want        string
	}{
		{"code=c1", false, "c1"},
		{"code=c1&iss=https://login.test", true, "c1"},
		{"code=c1", true, ""},
		{"code=c1&iss=https://other.test", false, ""},
		{"error=access_denied", false, ""},
	} {
		answer, _ := url.ParseQuery(c.query)
		server := defaultEndpoints("https://login.test")
		server.AuthorizationResponseIssParameterSupported = c.sendsIssuer
		if got, err := codeIn(answer, provider{serverMetadata: server}); got != c.want || (err != nil) != (got == "") {
			t.Errorf("%s: got %q, %v", c.query, got, err)
		}
	}
}

func TestOfflineAccessIsAddedOnlyToTheTargetsScopes(t *testing.T) {
	p := provider{scopes: []string{"notes"}}
	p.ScopesSupported = []string{"offline_access"}
	if got := new(account).scopesFor(p); !slices.Equal(got, []string{"notes", "offline_access"}) {
		t.Errorf("with the target's: got %q", got)
	}
	if got := (&account{config: target.OAuth{Scopes: p.scopes}}).scopesFor(p); !slices.Equal(got, p.scopes) {
		t.Errorf("with the user's: got %q", got)
	}
}
