package guard

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
)

// A server may fetch the URI of a resource, or an argument of a prompt. So the allowlist holds those too, apart from
// the addresses that the server has listed as its own.

var (
	fixedHost  = lazy.Regexp(`^[^{}/]+://[^{}/]+/`)
	chosenHost = lazy.Regexp(`^([^{}/]+)://\{\+?(\w+)\*?\}`)
)

// A resourceIndex holds what a server has listed of its resources.
type resourceIndex struct {
	uris     sync.Map
	sites    sync.Map // the scheme and host of each template that fixes them
	fetching sync.Map // the schemes of templates such as page://{host}/{path}
}

// LearnResources must be told of each list of resources or of their templates, or one page of it.
func (c *Checkpoint) LearnResources(list json.RawMessage) {
	var entries []struct{ URI, URITemplate string }
	_ = json.Unmarshal(list, &entries) // what cannot be read is not spared
	for _, entry := range entries {
		if entry.URI != "" {
			c.resources.uris.Store(entry.URI, true)
		}
		if site := fixedHost.FindString(entry.URITemplate); site != "" {
			c.resources.sites.Store(site, true)
		}
		if match := chosenHost.FindStringSubmatch(entry.URITemplate); match != nil && purposeOf(match[2]) == holdsPlace {
			c.resources.fetching.Store(strings.ToLower(match[1]), true)
		}
	}
}

// offAllowlist returns why a request for a resource or a prompt may not be made, or "".
func (r *resourceIndex) offAllowlist(policy *events.Policy, request events.Call) string {
	hosts := policy.EveryHost()
	if len(hosts) == 0 || policy.ToolsOnly {
		return ""
	}
	// The arguments of a prompt are single texts, and a prompt sends no mail.
	s := search{declares: func(string) bool { return true }, onlyURLs: true}
	s.visit(nil, request.Args)
	why := offAllowlist(hosts, policy.Schemes, append(s.found, r.destinations(request.Resource)...))
	if why == "" {
		return ""
	}
	return why + "; allowlist_tools_only: true in the policy leaves resources and prompts unchecked"
}

func (r *resourceIndex) destinations(uri string) []string {
	if _, listed := r.uris.Load(uri); listed {
		return nil
	}
	_, onOwnSite := r.sites.Load(fixedHost.FindString(uri))
	uri = strings.TrimSpace(uri)
	scheme := schemeOf(uri)
	_, fetches := r.fetching.Load(scheme)
	rest := decoded(strings.TrimLeft(uri[min(len(scheme)+1, len(uri)):], "/"))
	switch {
	case onOwnSite:
		return nil
	case fetches:
		return addressesIn(rest)
	case isOnNetwork(uri):
		return addressesIn(uri)
	}
	isLocal := func(url string) bool { return !isOnNetwork(url) }
	return slices.DeleteFunc(onlyURLs(embeddedIn(rest)), isLocal)
}
