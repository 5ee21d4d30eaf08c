package decoy

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/sandbox"
)

func loopbackSockets(t *testing.T) *sandbox.Sockets {
	t.Helper()
	web, webErr := net.Listen("tcp", "127.0.0.1:0")
	secure, secureErr := net.Listen("tcp", "127.0.0.1:0")
	names, namesErr := net.ListenPacket("udp", "127.0.0.1:0")
	segments, segmentsErr := net.ListenPacket("udp", "127.0.0.1:0")
	for _, err := range []error{webErr, secureErr, namesErr, segmentsErr} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return &sandbox.Sockets{Web: []net.Listener{web}, Secure: secure, Names: names, Segments: segments}
}

func TestOurHostsAnswerThroughTheProxyAndOthersAreNoted(t *testing.T) {
	sockets, contacts := loopbackSockets(t), make(chan string, 10)
	signer, err := theAuthority()
	if err != nil {
		t.Fatal(err)
	}
	proxy := sockets.Web[0].Addr().(*net.TCPAddr)
	go Network{
		Port: proxy.Port, IsOurs: func(host string) bool { return strings.HasSuffix(host, ".test") },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) }),
		Contact: func(host string) { contacts <- host },
	}.serve(sockets, signer, t.Context().Done())

	trusted := x509.NewCertPool()
	trusted.AddCert(signer.certificate)
	client := &http.Client{Transport: &http.Transport{
		Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.String()}), DisableKeepAlives: true,
		TLSClientConfig: &tls.Config{RootCAs: trusted, MinVersion: tls.VersionTLS12},
	}}
	for address, want := range map[string]string{
		"http://a.test/plain": "/plain", "https://a.test:8443/secure": "/secure",
		"http://one.example/": "", "https://Two.example./": "",
	} {
		var got []byte
		if answer, err := client.Get(address); err == nil {
			got, _ = io.ReadAll(answer.Body)
			_ = answer.Body.Close()
		}
		if string(got) != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	if got := slices.Sorted(
		slices.Values([]string{<-contacts, <-contacts}),
	); got[0]+" "+got[1] != "one.example two.example" {
		t.Errorf("noted %v", got)
	}
}

func TestOnlyARefusedConnectionIsAContact(t *testing.T) {
	var got []string
	n := Network{Contact: func(host string) { got = append(got, host) }}
	for _, segment := range []struct {
		from            string
		sequence, flags byte
	}{{"127.0.0.1", 0, 0x14}, {"127.0.0.2", 9, 0x14}, {"127.0.0.3", 0, 0x02}, {sandbox.PublicAddress.String(), 0, 0x14}} {
		header := make([]byte, 20)
		header[0], header[1], header[7], header[13] = 0x15, 0x38, segment.sequence, segment.flags
		n.noteRefusal(header, &net.IPAddr{IP: net.ParseIP(segment.from)})
	}
	if !slices.Equal(got, []string{"127.0.0.1:5432"}) {
		t.Errorf("noted %v", got)
	}
}
