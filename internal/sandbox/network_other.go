//go:build !linux

package sandbox

import "os/exec"

// Connect fails, since only Linux has the sandbox.
func (Watch) Connect(*exec.Cmd) (func() (*Sockets, error), error) { return nil, Check() }
