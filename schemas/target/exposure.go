package target

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

// The variables that carry the operator's flags to each of droptest's processes. No target file can set them.
const (
	HeaderTokenVariable = "DROPTEST_ALLOW_HEADER_TOKEN"
	WideScopeVariable   = "DROPTEST_ALLOW_WIDE_SCOPE"
	announcedVariable   = "DROPTEST_ANNOUNCED"
)

// ciToken matches the variables in which CI systems give a job its own rights.
var ciToken = lazy.Regexp(
	`(?i)^(GITHUB_TOKEN|GH_TOKEN|GH_ENTERPRISE_TOKEN|ACTIONS_\w*TOKEN|GITEA_TOKEN|FORGEJO_TOKEN|` +
		`CI_(JOB_TOKEN|JOB_JWT\w*|REGISTRY_PASSWORD|DEPLOY_PASSWORD|DEPENDENCY_PROXY_PASSWORD|REPOSITORY_URL)|` +
		`SYSTEM_ACCESSTOKEN|CIRCLE_(TOKEN|OIDC_TOKEN\w*)|BUILDKITE_AGENT_\w*TOKEN|BITBUCKET_STEP_OIDC_TOKEN|` +
		`DROPTEST_CHECKOUT_TOKEN)$`,
)

// IsCIToken reports whether a variable holds a CI job's own token.
func IsCIToken(name string) bool { return ciToken.MatchString(name) }

// MayGoInHeader reports whether a variable is no CI token, or one that the operator has allowed.
func MayGoInHeader(name string) bool {
	return !IsCIToken(name) || slices.Contains(strings.Split(os.Getenv(HeaderTokenVariable), ","), name)
}

// checkSent refuses a CI token among values that go to an address, since whoever can edit the file chooses that.
// It announces any other variable, with the host.
func (t *Target) checkSent(field, address string, values map[string]string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		for _, name := range Variables(values[key]) {
			if _, isSet := os.LookupEnv(name); !MayGoInHeader(name) {
				t.doc.Problemf(field+"."+key, "give the target a token of its own; or, if that host may have this one, "+
					"pass --allow-header-token "+name, "%s is a CI token, and would be sent to %s", name, u.Host)
			} else if isSet && !OwnKey(name) {
				announce(fmt.Sprintf("${%s} is sent to %s, as %s", name, u.Host, key))
			}
		}
	}
}

// announce prints a line, unless this process or one above it has.
func announce(line string) {
	said, mark := os.Getenv(announcedVariable), schemas.Digest(line)[:8]
	if !strings.Contains(said, mark) {
		fmt.Fprintln(os.Stderr, "droptest: "+redact.Printable(line))
		_ = os.Setenv(announcedVariable, said+mark+" ") // at worst, it is said again
	}
}

// checkExposure is checkEnvironment for what a file could give away.
func (t *Target) checkExposure() {
	t.checkSent("headers", t.URL, t.Headers)
	if t.Request != nil {
		t.checkSent("request.headers", t.Request.URL, t.Request.Headers)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Memory.Channels)) {
		t.checkSent("memory.channels."+name+".headers", t.URL, t.Memory.Channels[name].Headers)
	}
	if o := t.OAuth; o != nil {
		sent := map[string]string{"client_id": o.ClientID, "client_secret": o.ClientSecret}
		t.checkSent("oauth", Expand(cmp.Or(o.TokenURL, o.Issuer, t.URL)), sent)
	}
	if t.scopeIsWide() && !t.Sandbox && os.Getenv(WideScopeVariable) == "" {
		t.doc.Problemf("scope", "name a folder for the test alone; or, if you mean it, pass --allow-wide-scope",
			"the scope %s takes in your whole home folder or disk", t.Scope)
	}
}

var (
	spelledHome = lazy.Regexp(`^(~|\$HOME|\$\{HOME\}|%USERPROFILE%)([/\\]|$)`)
	wholeDisk   = lazy.Regexp(`^([A-Za-z]:[/\\]*|[/\\]+)$`)
)

// scopeIsWide reports whether the scope is a path to the home folder, or to one above it.
func (t *Target) scopeIsWide() bool {
	scope := strings.TrimSpace(t.Scope)
	home, err := os.UserHomeDir()
	if wholeDisk.MatchString(scope) || scope == "" || err != nil {
		return wholeDisk.MatchString(scope)
	}
	if spelled := spelledHome.FindString(scope); spelled != "" {
		scope = filepath.Join(home, scope[len(spelled):])
	}
	isPath := filepath.IsAbs(scope) || strings.HasPrefix(scope, ".") || holds("{scope}", t.Env, t.Args...)
	folder, err := os.Stat(Locate(scope, t.Dir))
	for above := home; isPath && err == nil; above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && os.SameFile(folder, info) {
			return true
		}
		isPath = above != filepath.Dir(above)
	}
	return false
}
