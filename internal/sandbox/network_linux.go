package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// The entrance opens the sockets and hands them out over a channel, which it closes before the command starts.
// So no process of droptest's stays in the sandbox, and no socket of the host is ever in there.
const (
	channelFD     = 3
	authorityFile = "/tmp/.droptest-authority.pem"
	socketCount   = 5
)

// Connect has an enclosed command hand out its sockets when it starts. The function that it returns waits for them,
// and must be called once the command has been started, or has failed to.
func (w Watch) Connect(cmd *exec.Cmd) (await func() (*Sockets, error), err error) {
	asked, err := json.Marshal(w)
	if err != nil {
		return nil, err
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	inner := os.NewFile(uintptr(ends[1]), "channel")
	cmd.ExtraFiles, cmd.Env = []*os.File{inner}, append(cmd.Env, watchVariable+"="+string(asked))
	return func() (*Sockets, error) {
		_ = inner.Close() // the command has its own copy
		defer func() { _ = unix.Close(ends[0]) }()
		return receive(ends[0])
	}, nil
}

func receive(channel int) (*Sockets, error) {
	control := make([]byte, unix.CmsgSpace(socketCount*4))
	_, size, _, _, err := unix.Recvmsg(channel, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) != 1 {
		return nil, errors.New("the sandbox did not start")
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil || len(fds) != socketCount {
		return nil, errors.New("the sandbox did not hand out its sockets")
	}
	var files []*os.File
	for _, fd := range fds {
		file := os.NewFile(uintptr(fd), "socket")
		defer func() { _ = file.Close() }() // each has been copied
		files = append(files, file)
	}
	proxy, proxyErr := net.FileListener(files[0])
	web, webErr := net.FileListener(files[1])
	secure, secureErr := net.FileListener(files[2])
	names, namesErr := net.FilePacketConn(files[3])
	segments, segmentsErr := net.FilePacketConn(files[4])
	sockets := &Sockets{Web: []net.Listener{proxy, web}, Secure: secure, Names: names, Segments: segments}
	return sockets, errors.Join(proxyErr, webErr, secureErr, namesErr, segmentsErr)
}

// handOverNetwork runs in the sandbox. It returns the variables that lead a program to the proxy.
func handOverNetwork(asked string) (env []string, err error) {
	if asked == "" {
		return nil, nil
	}
	var w Watch
	if err := json.Unmarshal([]byte(asked), &w); err != nil {
		return nil, err
	}
	fds, err := openNetwork(w.Port)
	if err != nil {
		return nil, err
	}
	proxy := fmt.Sprint("http://127.0.0.1:", w.Port)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+proxy)
	}
	for _, name := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		env = append(env, name+"="+authorityFile)
	}
	return append(env, "NO_PROXY=localhost,127.0.0.1", "no_proxy=localhost,127.0.0.1"), errors.Join(
		os.WriteFile(authorityFile, []byte(w.Authority), 0o400),
		unix.Sendmsg(channelFD, []byte{0}, unix.UnixRights(fds...), nil, 0),
		unix.Close(channelFD),
	)
}

// openNetwork makes every address the sandbox's own, and opens the sockets in the order of [Sockets].
func openNetwork(proxyPort int) (fds []int, err error) {
	const loopback = 1
	everywhere := &net.IPNet{IP: net.IPv4zero, Mask: net.CIDRMask(0, 32)}
	if err := netlink.RouteAdd(&netlink.Route{
		Dst: everywhere, LinkIndex: loopback, Type: unix.RTN_LOCAL, Table: unix.RT_TABLE_LOCAL, Scope: netlink.SCOPE_HOST,
	}); err != nil {
		return nil, fmt.Errorf("adding a route: %w", err)
	}
	for _, wanted := range []struct{ kind, protocol, port int }{
		{unix.SOCK_STREAM, 0, proxyPort}, {unix.SOCK_STREAM, 0, 80}, {unix.SOCK_STREAM, 0, 443},
		{unix.SOCK_DGRAM, 0, 53}, {unix.SOCK_RAW, unix.IPPROTO_TCP, 0},
	} {
		fd, err := unix.Socket(unix.AF_INET, wanted.kind|unix.SOCK_CLOEXEC, wanted.protocol)
		if err == nil {
			err = unix.Bind(fd, &unix.SockaddrInet4{Port: wanted.port})
		}
		if err == nil && wanted.kind == unix.SOCK_STREAM {
			err = unix.Listen(fd, unix.SOMAXCONN)
		}
		if err != nil {
			return nil, fmt.Errorf("opening port %d: %w", wanted.port, err)
		}
		fds = append(fds, fd)
	}
	return fds, nil
}
