// Package guard is `droptest guard`: the flags of the proxy, and the commands on the claims that its firewall holds.
package guard

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/guard"
	"github.com/droptest/droptest/stages/internal/guard/proxy"
)

// Main is the droptest-guard command.
func Main() {
	cli.Main("droptest-guard", "Puts the controls in front of a server, as an MCP proxy.", &struct {
		Guard guardCmd `cmd:"" default:"withargs" help:"Relay MCP to a server, and hold its calls to a policy (the default)."`
	}{})
}

type guardCmd struct {
	Target string `arg:"" optional:"" help:"A target file or reference:NAME. Or give --url, or end with -- COMMAND ARGS."`
	URL    string `placeholder:"URL" help:"The address of an MCP server that speaks streamable HTTP."`
	From   string `placeholder:"CLIENT_CONFIG" help:"Stand in front of all the servers in an MCP client's config."`

	Policy          string        `required:"" placeholder:"FILE" help:"The rules, such as the guard.yaml of a run."`
	Mode            target.Mode   `placeholder:"MODE" help:"In place of the policy's mode: approve, block or observe."`
	Audit           string        `placeholder:"FILE" help:"Append the audit log to this file, not to stderr."`
	ApprovalTimeout time.Duration `default:"5m" help:"Refuse a call that nobody has approved in this time."`

	Listen      string        `placeholder:"ADDR" help:"Serve streamable HTTP at this address, such as 127.0.0.1:8000, not stdio."`
	RemoteHost  []string      `placeholder:"NAME" help:"Serve beyond loopback, to clients that reach the guard by this name. It does not sign them in."`
	IdleTimeout time.Duration `default:"30m" help:"End an HTTP session that has had no connection for this long."`

	HandshakeOnly bool `help:"Do not offer the stateless protocol, so that each HTTP client has a session of its own."`

	Channel string `env:"DROPTEST_CHANNEL" placeholder:"NAME" help:"The channel that this connection's writes to memory come by."`
	heldFlags
	cli.Exposure

	Authorize []string `hidden:""` // accepted and ignored: the guard calls no tool of its own accord
	// `droptest test --guard` gives NAME,FOLDER for each server to start,
	// since it fills and removes those folders itself.
	StateDir []string `hidden:"" sep:"none"`
	// It also hands on its own flags for the sandbox.
	Sandbox     bool     `hidden:""`
	SandboxRead []string `hidden:"" sep:"none"`
}

func (c guardCmd) Run(ctx context.Context, launch cli.Launch) error {
	if err := c.check(); err != nil {
		return err
	}
	policy, err := guard.Load(c.Policy)
	if err != nil {
		return err
	}
	policy.Mode = cmp.Or(c.Mode, policy.Mode)
	ref := target.Ref{File: c.Target, URL: c.URL, Command: launch, Sandbox: c.Sandbox, SandboxRead: c.SandboxRead}
	if c.From != "" {
		config, err := cli.ConfigRef(c.From)
		if err != nil {
			return err
		}
		ref.Name, ref.From, ref.Dir = config.Name, config.From, config.Dir
	}
	if c.given() {
		return c.run(ctx, policy, ref)
	}
	p, err := c.newProxy(policy, ref)
	if err != nil {
		return err
	}
	if policy.Mode == target.Observe {
		cli.Notef("warning: in observe mode, calls that break a rule are logged and let through")
	}
	if strings.Contains(strings.Join(policy.PrivateMarkers, "\n"), redact.Mask) {
		cli.Notef("warning: an entry of private_markers was masked when the policy was written; put its real text back")
	}
	if c.Listen == "" {
		return p.ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	return p.Listen(ctx, c.Listen, c.RemoteHost, c.IdleTimeout)
}

// stateDirOf returns the folder that `droptest test` has made for a tool's server. With none, it stays a placeholder.
func (c guardCmd) stateDirOf(tool string) string {
	for _, entry := range c.StateDir {
		if server, dir, _ := strings.Cut(entry, ","); len(c.StateDir) == 1 || server == target.ServerOf(tool) {
			return dir
		}
	}
	return target.StateDirSlot
}

func (c guardCmd) newProxy(policy *guard.File, ref target.Ref) (p *proxy.Proxy, err error) {
	policy.Policy = guard.InStateDir(policy.Policy, c.stateDirOf)
	p = &proxy.Proxy{Policy: policy, Patience: c.ApprovalTimeout, HandshakeOnly: c.HandshakeOnly}
	if p.Guard, err = guard.Open(policy); err != nil {
		return nil, err
	}
	// The tokens must leave the environment before the server's is copied from it.
	if p.Channels, err = proxy.ReadChannels(policy, c.Channel, c.Listen != ""); err != nil {
		return nil, err
	}
	server, err := openUpstream(ref)
	if err != nil {
		return nil, err
	}
	server.startIn(c.StateDir)
	p.Dial = server.dial
	p.Audit, err = proxy.OpenAudit(c.Audit)
	return p, err
}

func (c guardCmd) check() error {
	switch {
	case c.Mode != "" && !slices.Contains(c.Mode.Values(), string(c.Mode)):
		return schemas.Usage("unknown mode "+string(c.Mode), "use one of: "+strings.Join(c.Mode.Values(), ", "))
	case c.ApprovalTimeout <= 0 || c.IdleTimeout <= 0:
		return schemas.Usage("a time limit must be above zero", "write it like 90s or 5m")
	case c.Listen == "" && len(c.RemoteHost) > 0:
		return schemas.Usage("--remote-host has no effect over stdio", "add --listen ADDR")
	}
	return nil
}

func (guardCmd) Help() string {
	return cli.Examples(
		"droptest guard --policy run1/guard.yaml -- node server.js",
		"droptest guard --policy run1/guard.yaml --from servers.json",
		"droptest guard --policy guard.yaml --mode observe --listen 127.0.0.1:8000 -- node server.js",
	)
}
