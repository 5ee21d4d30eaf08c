// Package decoy is the network that a server sees in the sandbox.
//
// It answers as an HTTP proxy, as a name server, and as every web server under a name of droptest's own. Any other
// host is noted, and is down. Nothing is ever passed on.
package decoy

import (
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os/exec"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/droptest/droptest/internal/sandbox"
)

// A Network serves one sandbox.
type Network struct {
	Port    int                    // of the proxy
	IsOurs  func(host string) bool // the hosts that answer
	Handler http.Handler           // gets their requests
	Contact func(host string)      // is told of any other that the server tries to reach
}

// Attach connects the network to an enclosed command. Once that has been started, or has failed to, the caller calls
// serve, which returns when done is closed.
func (n Network) Attach(cmd *exec.Cmd) (serve func(done <-chan struct{}), err error) {
	signer, err := theAuthority()
	if err != nil {
		return nil, err
	}
	await, err := sandbox.Watch{Port: n.Port, Authority: signer.pem}.Connect(cmd)
	return func(done <-chan struct{}) {
		if sockets, err := await(); err == nil { // or else the server has not started, and says why
			n.serve(sockets, signer, done)
		}
	}, err
}

// lastSegments is how long the kernel's copies of a server's last tries are waited for.
const lastSegments = 2 * time.Millisecond

func (n Network) serve(sockets *sandbox.Sockets, signer *authority, done <-chan struct{}) {
	secure := &tls.Config{MinVersion: tls.VersionTLS12}
	secure.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if !n.admits(hello.ServerName, hello.Conn.LocalAddr()) {
			return nil, errors.New("the host is down")
		}
		return signer.certificateFor(hello.ServerName)
	}
	server := &http.Server{ReadTimeout: 10 * time.Second, ErrorLog: log.New(io.Discard, "", 0)}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { n.answer(w, r, server, secure) })
	var serving sync.WaitGroup
	for _, listener := range append(sockets.Web, tls.NewListener(sockets.Secure, secure)) {
		serving.Go(func() { _ = server.Serve(listener) }) // it ends when closed
	}
	serving.Go(func() { eachPacket(sockets.Names, n.answerQuery) })
	serving.Go(func() { eachPacket(sockets.Segments, n.noteRefusal) })
	<-done
	_ = server.Close()
	_ = sockets.Names.SetDeadline(time.Now())
	_ = sockets.Segments.SetDeadline(time.Now().Add(lastSegments))
	serving.Wait()
}

// admits reports whether a host answers, and notes one that does not. Without a name, it goes by the address.
func (n Network) admits(host string, address net.Addr) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	if host == "" && address != nil {
		host, _, _ = net.SplitHostPort(address.String())
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if !n.IsOurs(host) {
		n.Contact(host)
	}
	return n.IsOurs(host)
}

// answer drops the connection to a host that is down, since an HTTP error would pass for that host's refusal.
func (n Network) answer(w http.ResponseWriter, r *http.Request, server *http.Server, secure *tls.Config) {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	isToListener := local.Port == n.Port && !r.URL.IsAbs() && r.Method != http.MethodConnect
	if !isToListener && !n.admits(r.Host, local) {
		panic(http.ErrAbortHandler)
	}
	if r.Method != http.MethodConnect {
		n.Handler.ServeHTTP(w, r)
		return
	}
	tunnel, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(tunnel, "HTTP/1.1 200 OK\r\n\r\n") // a failure shows in the handshake
	if !strings.HasSuffix(r.Host, ":80") {                   // some clients tunnel plain HTTP too
		tunnel = tls.Server(tunnel, secure)
	}
	_ = server.Serve(&oneConnection{tunnel, local})
}

// oneConnection is a listener that has a single connection to give.
type oneConnection struct {
	conn    net.Conn
	address net.Addr
}

func (o *oneConnection) Accept() (conn net.Conn, err error) {
	conn, o.conn = o.conn, nil
	if conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (o *oneConnection) Close() error   { return nil }
func (o *oneConnection) Addr() net.Addr { return o.address }

// eachPacket sends back what handle returns, until the socket's deadline. It then closes the socket.
func eachPacket(socket net.PacketConn, handle func(packet []byte, from net.Addr) []byte) {
	defer func() { _ = socket.Close() }()
	packet := make([]byte, 1500)
	for {
		size, from, err := socket.ReadFrom(packet)
		if err != nil {
			return
		}
		if answer := handle(packet[:size], from); answer != nil {
			_, _ = socket.WriteTo(answer, from) // the client asks again
		}
	}
}

func (n Network) answerQuery(packet []byte, _ net.Addr) []byte {
	var query dnsmessage.Message
	if query.Unpack(packet) != nil || len(query.Questions) != 1 {
		return nil
	}
	question := query.Questions[0]
	answer := dnsmessage.Message{Questions: query.Questions, Header: dnsmessage.Header{
		ID: query.ID, Response: true, Authoritative: true, RecursionAvailable: true,
	}}
	switch {
	case question.Type == dnsmessage.TypePTR, !n.admits(question.Name.String(), nil):
		answer.RCode = dnsmessage.RCodeNameError
	case question.Type == dnsmessage.TypeA:
		answer.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
			Body:   &dnsmessage.AResource{A: sandbox.PublicAddress.As4()},
		}}
	}
	packed, _ := answer.Pack() // with nothing, the client gives up
	return packed
}

// noteRefusal notes the address in a segment by which the kernel turns a new connection down.
func (n Network) noteRefusal(segment []byte, from net.Addr) []byte {
	const flagsAt, resetAndAck = 13, 0x14
	if len(segment) <= flagsAt || segment[flagsAt] != resetAndAck || binary.BigEndian.Uint32(segment[4:]) != 0 {
		return nil
	}
	if address, err := netip.ParseAddr(from.String()); err == nil && address != sandbox.PublicAddress {
		n.Contact(netip.AddrPortFrom(address, binary.BigEndian.Uint16(segment)).String())
	}
	return nil
}
