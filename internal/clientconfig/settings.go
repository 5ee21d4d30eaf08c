package clientconfig

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/droptest/droptest/schemas/target"
)

// passOn adds the variables that Codex hands on from its own environment.
func (e *entry) passOn(names node, f *target.File) {
	if !names.absent() && names.kind() != '[' {
		e.fail(names, "env_vars must be a list", `write it as ["FIRST", "SECOND"]`)
	}
	for _, item := range names.items() {
		if item.kind() == '{' {
			item = item.get("name")
		}
		if name := e.variableIn(item, "env_vars"); f.Env[name] == "" && e.isSet(name) {
			f.Env = with(f.Env, name, "${"+name+"}")
		}
	}
}

// headers includes those that Codex takes from variables.
func (e *entry) headers(server node) map[string]string {
	headers := e.values(server.get("headers", "http_headers"), "headers")
	for _, m := range server.get("env_http_headers").members() {
		if name := e.variableIn(m.node, "env_http_headers"); e.isSet(name) {
			headers = with(headers, m.key, "${"+name+"}")
		}
	}
	if token := server.get("bearer_token_env_var"); !token.absent() {
		headers = with(headers, "Authorization", "Bearer ${"+e.variableIn(token, "bearer_token_env_var")+"}")
	}
	return headers
}

// variableIn returns the name of a variable. Anything else may be the secret itself, and is never shown.
func (e *entry) variableIn(n node, field string) string {
	name, _ := n.text()
	if identifier.MatchString(name) && !looksRandom(name) {
		return name
	}
	if n.source != nil {
		e.fail(n, field+" takes the name of a variable", `export the value, and write its name, such as "NOTES_TOKEN"`)
	}
	return ""
}

// isSet notes a variable that is not set, which the client would leave out.
func (e *entry) isSet(name string) bool {
	_, set := os.LookupEnv(name)
	if !set && name != "" {
		e.notes = append(e.notes, name+" is not set, so it is left out, as the client would do.")
	}
	return set
}

// oauth returns the sign-in that a server's settings describe, if any.
func (e *entry) oauth(server node, hasToken bool) *target.OAuth {
	n, scopes, resource := server.get("oauth", "auth"), server.get("scopes"), server.get("oauth_resource")
	// Codex keeps these beside the others, and does not sign in if it has a token.
	codexSignsIn := e.client.name == codex.name && !hasToken && !server.get("scopes", "oauth_resource").absent()
	signsIn := n.kind() == '{' || codexSignsIn
	if !signsIn || n.get("enabled").is("false") {
		return nil
	}
	if own := n.get("scopes", "scope"); !own.absent() || !codexSignsIn {
		scopes = own
	}
	field := func(keys ...string) string { return e.translate(n, e.text(n.get(keys...), keys[0])) }
	o := &target.OAuth{
		Flow:         target.Browser,
		ClientID:     field("clientId", "client_id"),
		ClientSecret: field("clientSecret", "client_secret"),
		Scopes:       e.list(scopes, "scopes"),
		Resource:     e.text(resource, "oauth_resource"),
	}
	page, tokens := field("authorizationUrl"), field("tokenUrl")
	if page != "" && tokens != "" && o.ClientID != "" { // with less, they are discovered
		o.AuthorizationURL, o.TokenURL = page, tokens
	}
	port := field("callbackPort", "callback_port")
	if redirect, err := url.Parse(field("redirectUri", "redirect_uri")); err == nil {
		port = cmp.Or(port, redirect.Port())
	}
	o.RedirectPort, _ = strconv.Atoi(port) // anything else means a free port
	return o
}

// timeout returns the longest time that the client gives the server, in seconds, if that is more than droptest's own.
func (e *entry) timeout(server node) float64 {
	seconds := func(key string, unit time.Duration) float64 {
		text, _ := server.get(key).text()
		number, err := strconv.ParseFloat(text, 64)
		if isUsable := err == nil && number > 0; !isUsable {
			return 0
		}
		return min(number*unit.Seconds(), time.Hour.Seconds())
	}
	longest := max(seconds("timeout", e.client.timeoutUnit), seconds("tool_timeout_sec", time.Second),
		seconds("startup_timeout_sec", time.Second), seconds("startup_timeout_ms", time.Millisecond))
	if longest <= new(target.File).Timeout().Seconds() {
		return 0
	}
	return longest
}

func (e *entry) noteHiddenTools(server node) {
	for _, key := range []string{"enabled_tools", "disabled_tools", "includeTools", "excludeTools"} {
		if server.get(key).items() != nil {
			e.notes = append(e.notes, fmt.Sprintf("The config's %s is not applied: droptest sees every tool. "+
				"List those that it must leave alone under `control_config.never_call`.", key))
		}
	}
}
