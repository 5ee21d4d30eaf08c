package mcpclient

import (
	"context"
	"errors"
	"net/http"

	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/oauth"
)

// httpClient returns a client that signs in as the target file says, and adds its headers.
func httpClient(ctx context.Context, t *target.Target) (_ *http.Client, err error) {
	next := http.DefaultTransport
	if t.OAuth != nil {
		if next, err = oauth.Transport(ctx, t); err != nil {
			return nil, err
		}
	}
	return &http.Client{CheckRedirect: sameOrigin, Transport: withHeaders{t.Headers, next}}, nil
}

// Is makes a 401 a failed sign-in.
func (s statusError) Is(other error) bool {
	return other == conn.ErrSignIn && s.code == http.StatusUnauthorized
}

// sameOrigin refuses a redirect that would carry the target's headers to another server.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		return errors.New("it redirects to another server, which is not authorised")
	}
	if len(via) > 5 {
		return errors.New("it redirects without end")
	}
	return nil
}

type withHeaders struct {
	headers map[string]string
	next    http.RoundTripper
}

func (w withHeaders) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range w.headers {
		r.Header.Set(name, target.Expand(value))
	}
	return w.next.RoundTrip(r)
}
