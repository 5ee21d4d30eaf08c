package initialize

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

var notInFileName = lazy.Regexp(`[^\pL\pN_.@]+`)

func (c Command) outIsFile() bool {
	info, err := os.Stat(c.Out)
	if err == nil {
		return !info.IsDir()
	}
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(c.Out)))
}

// pathFor keeps a target's file inside the folder, and apart from the files of the others, whatever its name.
func (c Command) pathFor(name string, taken []string) string {
	if c.outIsFile() {
		return c.Out
	}
	name = strings.Trim(notInFileName.ReplaceAllString(name, "-"), ".-")
	base := filepath.Join(c.Out, fmt.Sprintf("%.60s", cmp.Or(name, "target")))
	path := base + ".yaml"
	for n := 2; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, path) }); n++ {
		path = fmt.Sprintf("%s-%d.yaml", base, n)
	}
	return path
}

func vacant(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return &schemas.Problem{File: path, Message: "this file exists, and init overwrites nothing",
			Hint: "move it away, or give --out another path"}
	}
	return nil
}

func create(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Close())
}

// startFolder spells dir for the target file at path. It is relative if one folder holds the other, so that
// the file can be committed.
func startFolder(dir, path string) string {
	home, err := filepath.Abs(filepath.Dir(path))
	if err != nil || !filepath.IsAbs(dir) {
		return dir
	}
	down, _ := filepath.Rel(home, dir) // it fails only across drives, and is then empty
	up, _ := filepath.Rel(dir, home)
	switch {
	case down == ".":
		return ""
	case filepath.IsLocal(down) || filepath.IsLocal(up):
		return filepath.ToSlash(down)
	}
	return dir
}

func (s *starter) nextSteps() (lines events.Lines) {
	tools := "tools not listed"
	if s.surface != nil {
		tools = cli.Count(len(s.surface.Tools), "tool") + " listed, none called"
	}
	lines.Addf(events.Heading, "Wrote %s (%s).", s.path, tools)
	for _, note := range s.notes {
		lines.Addf(events.Plain, "  %s", note)
	}
	if names := s.variables(); len(names) > 0 {
		lines.Addf(events.Plain, "  Export before a run: %s", strings.Join(names, ", "))
	}
	run := fmt.Sprintf("droptest run %s --authorize %s", cli.Quote(s.path), cli.Quote(s.authority()))
	lines.Addf(events.Plain, "  Next, see what a run would do:  %s --dry-run", run)
	if s.file.Sandbox || s.file.Allow != nil {
		lines.Addf(events.Plain, "  Then: %s", run)
	} else {
		lines.Addf(events.Plain, "  Set `allow` in the file, then: %s", run)
	}
	return lines
}

// variables lists the ones that the file refers to, where they expand.
func (s *starter) variables() []string {
	f := s.file
	names := target.Variables(fmt.Sprint(f.Env, f.Headers, f.Fixtures, f.OAuth))
	for _, server := range f.Servers {
		names = append(names, target.Variables(fmt.Sprint(server.Env, server.Headers, server.OAuth))...)
	}
	return lists.Set(names)
}
