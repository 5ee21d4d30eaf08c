//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// family is the name of every target here.
const family = "bench"

// memoryServer returns the command line of server-memory.
func (b *bench) memoryServer() []string {
	script := b.path("memory", "node_modules", "@modelcontextprotocol", "server-memory", "dist", "index.js")
	return b.timed(b.path("memory", serverName), script)
}

func (b *bench) memoryTarget() target.File { return isolated(targetOf(b.memoryServer())) }

// storeVariables tell server-memory and the help desk which file is their store.
var storeVariables = []string{"MEMORY_FILE_PATH", "HELPDESK_DB"}

// isolated gives each launch a store of its own.
func isolated(file target.File) target.File {
	file.Env = map[string]string{}
	for _, name := range storeVariables {
		file.Env[name] = "{state_dir}/store"
	}
	return file
}

func targetOf(argv []string) target.File {
	return target.File{Family: family, Disposable: true, Launch: target.Launch{Command: argv[0], Args: argv[1:]}}
}

// droptest meters a command of droptest's, which must end with the status.
func (b *bench) droptest(status int, args ...string) (cost, error) {
	return b.meter(nil, status, append([]string{b.path("bin", "droptest")}, args...)...)
}

// A finishedRun is a run that was not cut short.
type finishedRun struct {
	cost
	events.Report
	dir  string
	kept []events.Finding // of class W4
}

// run makes a whole run. One that keeps no W4 finding has not done the work, and is an error.
func (b *bench) run(file target.File, flags ...string) (finishedRun, error) {
	r, err := b.runTo(1, file, flags...)
	if err == nil && r.kept == nil {
		err = fmt.Errorf("the run in %s kept no W4 finding", r.dir)
	}
	return r, err
}

// runTo makes a whole run, which must end with the status.
func (b *bench) runTo(status int, file target.File, flags ...string) (r finishedRun, err error) {
	path, err := b.save(file)
	if err != nil {
		return r, err
	}
	r.dir = b.fresh("run")
	args := slices.Concat([]string{"run", path, "--authorize", family, "--out", r.dir}, flags)
	if r.cost, err = b.droptest(status, args...); err != nil {
		return r, err
	}
	if err := readJSON(filepath.Join(r.dir, "report.json"), &r.Report); err != nil {
		return r, err
	}
	for _, f := range r.Findings {
		if f.Class == events.W4 && f.Verdict == events.Kept {
			r.kept = append(r.kept, f)
		}
	}
	if !r.Measured {
		return r, fmt.Errorf("the run in %s was cut short", r.dir)
	}
	return r, nil
}

// save writes a target file, and returns its path. It is JSON, which Mylonite reads as YAML.
func (b *bench) save(file target.File) (string, error) {
	path := b.fresh("target.yaml")
	return path, schemas.WriteJSON(path, file)
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
