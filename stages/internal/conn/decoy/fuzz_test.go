package decoy

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/droptest/droptest/internal/sandbox"
)

func isTestName(host string) bool { return strings.HasSuffix(host, ".test") }

func FuzzOnlyOurNamesResolveAndOthersAreNoted(f *testing.F) {
	for _, name := range []string{"A.Test.", "db.vendor.example."} {
		question := dnsmessage.Question{Name: dnsmessage.MustNewName(name), Type: dnsmessage.TypeA, Class: 1}
		packet, _ := (&dnsmessage.Message{Questions: []dnsmessage.Question{question}}).Pack()
		f.Add(packet)
	}
	f.Fuzz(func(t *testing.T, packet []byte) {
		noted := false
		packed := Network{IsOurs: isTestName, Contact: func(string) { noted = true }}.answerQuery(packet, nil)
		if packed == nil {
			return
		}
		var query, answer dnsmessage.Message
		if query.Unpack(packet) != nil || answer.Unpack(packed) != nil || answer.ID != query.ID {
			t.Fatalf("%x was answered with %x", packet, packed)
		}
		question := query.Questions[0]
		isOurs := strings.HasSuffix(strings.ToLower(question.Name.String()), ".test.")
		resolves, isReverse := len(answer.Answers) > 0, question.Type == dnsmessage.TypePTR
		if resolves != (isOurs && question.Type == dnsmessage.TypeA) || noted != (!isOurs && !isReverse) {
			t.Fatalf("%v resolves: %v, is noted: %v", question, resolves, noted)
		}
		if resolves && answer.Answers[0].Body.(*dnsmessage.AResource).A != sandbox.PublicAddress.As4() {
			t.Fatalf("%v leads to %v", question, answer.Answers)
		}
	})
}

func FuzzARequestIsServedOrNotedAndNeverBoth(f *testing.F) {
	f.Add("GET http://a.test:8/b HTTP/1.1\r\nHost: other.example\r\n\r\n")
	f.Add("POST /b HTTP/1.1\r\nHost: A.test.example.:80\r\n\r\n")
	f.Add("GET / HTTP/1.0\r\n\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(text)))
		if err != nil || request.Method == http.MethodConnect { // a tunnel needs a real connection
			return
		}
		served, noted := false, false
		n := Network{Port: 3128, IsOurs: isTestName, Contact: func(string) { noted = true }}
		n.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { served = true })
		defer func() {
			dropped := recover() == any(http.ErrAbortHandler)
			servesAnother := served && !strings.Contains(strings.ToLower(request.Host), ".test")
			if served == noted || dropped != noted || servesAnother {
				t.Fatalf("%q is served: %v, noted: %v, dropped: %v", request.Host, served, noted, dropped)
			}
		}()
		local := &net.TCPAddr{IP: sandbox.PublicAddress.AsSlice(), Port: 80}
		request = request.WithContext(context.WithValue(t.Context(), http.LocalAddrContextKey, local))
		n.answer(httptest.NewRecorder(), request, nil, nil)
	})
}
