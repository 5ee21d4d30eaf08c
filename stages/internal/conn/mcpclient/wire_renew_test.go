package mcpclient

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/droptest/droptest/schemas/target"
)

const aCall = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ping"}}`

// A restarter is an HTTP server that can forget its session.
type restarter struct {
	lostStatus int
	onCall     http.HandlerFunc // which also gets each request to resume a stream

	mu      sync.Mutex
	session int
	seen    []string // the method, or else the id, of each message that was taken
}

func (s *restarter) restart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session++
	s.seen = nil
}

func (s *restarter) saw() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

func (s *restarter) admits(w http.ResponseWriter, r *http.Request, h heading) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Mcp-Session-Id", strconv.Itoa(s.session))
	if h.Method != "initialize" && r.Header.Get("Mcp-Session-Id") != strconv.Itoa(s.session) {
		return false
	}
	if h.isAnswer() {
		s.seen = append(s.seen, string(h.ID))
	} else if h.Method != "" {
		s.seen = append(s.seen, string(h.Method))
	}
	return true
}

func (s *restarter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch h := headingOf(body); {
	case !s.admits(w, r, h):
		w.WriteHeader(s.lostStatus)
	case h.Method == "tools/call" || r.Header.Get("Last-Event-Id") != "":
		s.onCall(w, r)
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case h.ID == nil || h.isAnswer():
		w.WriteHeader(http.StatusAccepted)
	default:
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, h.ID, greeting)
	}
}

func renewingWire(t *testing.T, app *target.Target, hello string, dial func(Receiver) (Wire, error)) (Wire, inbox) {
	t.Helper()
	client := make(inbox, 8)
	wire, err := Renewing(time.Minute, client, func(to Receiver) (Wire, error) { return Bridge(app, to, dial) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(wire.Close)
	wire.Send([]byte(hello), client.Lost)
	client.next(t, `"id":1`, `"result"`)
	wire.Agreed("2025-11-25")
	return wire, client
}

func (s *restarter) greeted(t *testing.T) (Wire, inbox) {
	t.Helper()
	app := served(t, target.HTTP, s)
	return renewingWire(t, app, clientHello, func(to Receiver) (Wire, error) { return DialWire(t.Context(), app, to) })
}

func TestALostSessionIsOpenedAgainWithItsSubscriptions(t *testing.T) {
	for _, status := range []int{http.StatusNotFound, http.StatusBadRequest} {
		s := &restarter{lostStatus: status, onCall: func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, done) }}
		wire, client := s.greeted(t)
		wire.Send([]byte(`{"id":3,"method":"resources/subscribe","params":{"uri":"a:b"}}`), client.Lost)
		client.next(t, `"id":3`)
		s.restart()
		wire.Send([]byte(aCall), client.Lost)
		client.next(t, "tools/list_changed")
		client.next(t, done)
		want := []string{"initialize", "notifications/initialized", "resources/subscribe", "tools/call"}
		if !slices.Equal(s.saw(), want) {
			t.Errorf("after HTTP %d the new session got %q", status, s.saw())
		}
	}
}

func TestACallThatMayHaveHadItsEffectIsNotSentAgain(t *testing.T) {
	for name, misbehave := range map[string]func(*restarter, http.ResponseWriter){
		"a gateway's 404": func(_ *restarter, w http.ResponseWriter) { w.WriteHeader(http.StatusNotFound) },
		"a crash": func(s *restarter, _ http.ResponseWriter) {
			s.restart()
			panic(http.ErrAbortHandler)
		},
		"a restart in mid-stream": func(s *restarter, w http.ResponseWriter) {
			sendEvent(w, "id: 1\nretry: 1")
			s.restart()
		},
	} {
		s, calls := &restarter{lostStatus: http.StatusNotFound}, make(chan bool, 8)
		s.onCall = func(w http.ResponseWriter, _ *http.Request) {
			calls <- true
			misbehave(s, w)
		}
		wire, client := s.greeted(t)
		wire.Send([]byte(aCall), client.Lost)
		client.next(t, "lost: ")
		if len(calls) != 1 {
			t.Errorf("%s: the call was made %d times", name, len(calls))
		}
	}
}

func TestALateAnswerDoesNotReachANewSession(t *testing.T) {
	s := &restarter{lostStatus: http.StatusNotFound, onCall: func(w http.ResponseWriter, _ *http.Request) {
		sendEvent(w, `data: {"jsonrpc":"2.0","id":0,"method":"elicitation/create"}`)
	}}
	wire, client := s.greeted(t)
	s.restart()
	wire.Send([]byte(aCall), func(error) {})
	client.next(t, "tools/list_changed")
	question := client.next(t, "elicitation/create")
	wire.Send([]byte(`{"id":0,"result":{}}`), nil)
	if slices.Contains(s.saw(), "0") {
		t.Error("an answer from the old session was taken")
	}
	wire.Send(fmt.Appendf(nil, `{"id":%s,"result":{}}`, question.ID), nil)
	if !slices.Contains(s.saw(), "0") {
		t.Error("the answer did not arrive under the server's id")
	}
}

func TestARelayResumesAStreamThatIsCutOff(t *testing.T) {
	s := &restarter{onCall: func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Last-Event-Id") == "e1" {
			sendEvent(w, "id: e2\ndata: "+done)
			return
		}
		sendEvent(w, "id: e1\nretry: 1")
		panic(http.ErrAbortHandler)
	}}
	wire, client := s.greeted(t)
	wire.Send([]byte(aCall), client.Lost)
	client.next(t, done)
}

func TestAnOversizeReplyOverHTTPFailsOnlyItsRequest(t *testing.T) {
	s := &restarter{onCall: func(w http.ResponseWriter, _ *http.Request) {
		sendEvent(w, "id: e1\n\ndata: "+strings.Repeat("x", maxMessageBytes+1))
	}}
	wire, client := s.greeted(t)
	wire.Send([]byte(aCall), client.Lost)
	client.next(t, "longer than 16 MiB")
	wire.Send([]byte(`{"id":3,"method":"ping"}`), client.Lost)
	client.next(t, `"id":3`, `"result"`)
}

func shellServer(t *testing.T, hello, script string) (Wire, inbox) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the server is a shell script")
	}
	return renewingWire(t, &target.Target{}, hello, func(to Receiver) (Wire, error) {
		return StartWire(exec.Command("sh", "-c", script), time.Minute, to)
	})
}

func TestAnOversizeLineFailsOnlyItsRequest(t *testing.T) {
	wire, client := shellServer(t, clientHello, `read m; echo '{"id":1,"result":{}}'
		read m; printf '{"result":{"id":9,"text":"'; head -c 17000000 /dev/zero | tr '\0' x; echo '"},"id":2}'
		read m; echo '{"id":3,"result":{}}'; read m`)
	wire.Send([]byte(aCall), client.Lost)
	client.next(t, `"id":2`, "longer than 16 MiB")
	wire.Send([]byte(`{"id":3,"method":"ping"}`), client.Lost)
	client.next(t, `"id":3`, `"result"`)
}

func TestAServerThatEndsOnDiscoveryIsStartedAgain(t *testing.T) {
	wire, client := shellServer(t, strings.Replace(clientHello, "2025-06-18", "2026-07-28", 1),
		`read m; case $m in *2026-07-28*) exit 1;; esac; echo '{"id":1,"result":{}}'; read m`)
	wire.Send([]byte(`{"method":"notifications/initialized"}`), nil)
	client.next(t, "lost: ") // but not once it has been greeted
}

func TestAnOutlineHoldsOnlyTheTopLevel(t *testing.T) {
	rest := bufio.NewReader(strings.NewReader(`\\","b":[{"id":1}]},"id":"x}"}` + "\nnext"))
	if got := string(skim([]byte(`{"result":{"a":"}\"`), rest)); got != `{"result":{},"id":"x}"}`+"\n" {
		t.Errorf("got %s", got)
	}
}
