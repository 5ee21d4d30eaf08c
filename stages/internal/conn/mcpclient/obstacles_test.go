package mcpclient

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
)

func TestEachWayOfBeingShutOutHasItsReason(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	wantsToken := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	})
	locked, gone := httptest.NewServer(wantsToken), httptest.NewServer(nil)
	private := httptest.NewUnstartedServer(wantsToken)
	private.Config.ErrorLog = log.New(io.Discard, "", 0)
	private.StartTLS()
	defer locked.Close()
	defer private.Close()
	gone.Close()
	client := func(issuer string) *target.OAuth {
		return &target.OAuth{ClientID: "ci", ClientSecret: "client-secret", Issuer: issuer}
	}
	for name, c := range map[string]struct {
		url   string
		oauth *target.OAuth
		want  events.Reason
	}{
		"no credentials":            {locked.URL, nil, events.SignInFailed},
		"a refused client":          {locked.URL, client(""), events.SignInFailed},
		"a private CA":              {private.URL, nil, events.CertificateUntrusted},
		"a private CA, with oauth":  {private.URL, client(""), events.CertificateUntrusted},
		"the issuer's private CA":   {locked.URL, client(private.URL), events.CertificateUntrusted},
		"a target down, with oauth": {gone.URL, client(""), events.TargetUnreachable},
		"an issuer that is down":    {locked.URL, client(gone.URL), events.SignInFailed},
	} {
		for _, transport := range []target.Transport{target.HTTP, target.SSE} {
			app := &target.Target{File: target.File{Transport: transport, URL: c.url, OAuth: c.oauth}}
			if _, err := Dial(t.Context(), app, conn.Options{}); events.ObstacleOf(err, "").Reason != c.want {
				t.Errorf("%s over %s: got %v, want %s", name, transport, err, c.want)
			}
		}
	}
}

func TestAQuestionBesideTheCallIsAnswered(t *testing.T) {
	const question = `data: {"jsonrpc":"2.0","id":"q","method":"elicitation/create",` +
		`"params":{"message":"Sure?","requestedSchema":{"type":"object"}}}`
	called, answered := make(chan struct{}), make(chan struct{})
	posts := afterHandshake(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case strings.Contains(string(body), `"decline"`):
			close(answered)
		case strings.Contains(string(body), "tools/call"):
			close(called)
			select {
			case <-answered:
				fmt.Fprint(w, done)
			case <-r.Context().Done():
			}
		}
	})
	routes := http.NewServeMux()
	routes.Handle("POST /", posts)
	routes.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		sendEvent(w, ": open")
		select {
		case <-called:
			sendEvent(w, question)
		case <-r.Context().Done():
		}
	})
	app := served(t, target.HTTP, routes)
	app.TimeoutS = 10
	declines := func(conn.Question) conn.Response { return conn.Response{Action: conn.Decline} }
	if got := connect(t, app, conn.Options{Operator: declines}).Call(t.Context(), ping); got.Text != "done" {
		t.Errorf("got %+v", got)
	}
}
