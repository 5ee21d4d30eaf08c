package provider

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas"
)

// parse reads a base URL. No error quotes it, since a malformed one may hold a key too.
func parse(baseURL string) (*url.URL, error) {
	address, err := url.Parse(baseURL)
	if err != nil {
		address = &url.URL{}
	}
	secretInQuery := slices.ContainsFunc(slices.Collect(maps.Keys(address.Query())), redact.SecretName)
	isHTTP := address.Scheme == "http" || address.Scheme == "https"
	switch {
	case redact.Shaped(baseURL) || address.User != nil || secretInQuery:
		return nil, schemas.Usage("the base URL holds credentials", "take them out, and put the key in "+anyKey)
	case !isHTTP || address.Hostname() == "" || address.Fragment != "":
		return nil, schemas.Usage("the base URL is not an http or https address", "write it like http://127.0.0.1:8080/v1")
	}
	return address, nil
}

// tidy turns what people paste, from a bare host to a request's full address, into a base URL.
func tidy(address *url.URL, provider events.Provider) (string, error) {
	query := address.Query()
	dated := provider == events.Azure && len(query) == 1 && query.Get("api-version") != ""
	if address.RawQuery != "" && !dated {
		return "", schemas.Usage("the base URL has a query", "take it out: only Azure's api-version is allowed")
	}
	path := strings.TrimRight(address.Path, "/")
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/chat/completions"), "/responses")
	switch {
	case provider == events.Azure:
		if at := strings.LastIndex(path+"/", "/openai/"); at >= 0 {
			path = path[:at]
		}
		path += "/openai"
		if !dated {
			path += "/v1"
		}
	case profiles()[provider].Paths[path] != "":
		path = profiles()[provider].Paths[path]
	case path == "":
		path = "/v1"
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: path, RawQuery: address.RawQuery}).String(), nil
}
