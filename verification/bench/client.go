//go:build bench

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/droptest/droptest/events"
)

// A client is the least that speaks MCP over stdio, so that it adds next to nothing to a baseline.
type client struct {
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
	id   int
	meta string // in each request of the stateless era
}

// connect launches a server, or a guard in front of one, on an empty store, and lists its tools.
func (b *bench) connect(era events.Era, argv ...string) (c *client, err error) {
	c = &client{cmd: exec.Command(argv[0], argv[1:]...)}
	c.cmd.Env = b.environment()
	for _, name := range storeVariables {
		c.cmd.Env = append(c.cmd.Env, name+"="+b.fresh("store"))
	}
	in, inErr := c.cmd.StdinPipe()
	out, outErr := c.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, c.cmd.Start()); err != nil {
		return nil, err
	}
	c.in, c.out = in, bufio.NewReader(out)
	if era == events.Stateless {
		c.meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
			`"io.modelcontextprotocol/clientCapabilities":{}}`
	} else {
		err = c.shakeHands()
	}
	if err := errors.Join(err, c.ask("tools/list", "{}")); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

// bareLaunch is the median time from the start of a server's process to its list of tools.
func (b *bench) bareLaunch(rounds int, server []string) (cost, error) {
	return middle(rounds, func() (cost, error) {
		start := time.Now()
		c, err := b.connect(events.Handshake, server...)
		if err != nil {
			return cost{}, err
		}
		return cost{wall: time.Since(start).Seconds()}, c.close()
	})
}

func (c *client) shakeHands() error {
	params := `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`
	err := c.ask("initialize", params)
	_, sendErr := fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return errors.Join(err, sendErr)
}

// ask sends a request and waits for its answer, which must be a success.
func (c *client) ask(method, params string) error {
	c.id++
	if c.meta != "" {
		params = strings.Replace("{"+c.meta+","+params[1:], ",}", "}", 1)
	}
	_, err := fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
	if err != nil {
		return err
	}
	for {
		var reply struct {
			ID     int
			Result *struct{ IsError bool }
		}
		line, err := c.out.ReadBytes('\n')
		if err := errors.Join(err, json.Unmarshal(line, &reply)); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		if reply.ID != c.id {
			continue
		}
		if reply.Result == nil || reply.Result.IsError {
			return fmt.Errorf("%s: %s", method, line)
		}
		return nil
	}
}

func (c *client) close() error { return errors.Join(c.in.Close(), c.cmd.Wait()) }
