package gate

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

var surfaceBlock = lazy.Regexp(`(?m)^surface:\r?\n( *- .*\n)+`)

// renewSurfaces brings the tools that each case has seen up to date. It waits for a run that passes the gate,
// since only then is each new tool tested, or known to the baseline.
func (g *Gate) renewSurfaces(r *Run, runPasses bool) error {
	if !runPasses || len(r.surface) == 0 {
		return nil
	}
	entries, _ := os.ReadDir(g.abs(g.in(casesName))) // driving the cases reports a folder that cannot be read
	for _, entry := range entries {
		if err := g.renewSurface(g.in(casesName, entry.Name()), r.surface); err != nil {
			return err
		}
	}
	return nil
}

// renewSurface changes nothing else in the file. A case that records no surface gets none.
func (g *Gate) renewSurface(name string, now []string) error {
	var c events.Case
	_, unreadable := schemas.Load(g.abs(name), &c) // driving the cases says what is wrong with it
	surface := renewed(c, now)
	if unreadable != nil || len(c.Surface) == 0 || slices.Equal(c.Surface, surface) {
		return nil
	}
	old, err := schemas.ReadFile(g.near(name))
	if err != nil {
		return err
	}
	block, err := schemas.YAML(struct {
		Surface []string `json:"surface"`
	}{surface})
	if err != nil {
		return err
	}
	if !surfaceBlock.Match(old) || !bytes.HasPrefix(block, []byte("surface:")) {
		g.note(name, kept, "its `surface` is out of date; delete the case to have it written afresh")
		return nil
	}
	withBlock := func([]byte) []byte { return block }
	text := surfaceBlock.ReplaceAllFunc(old, withBlock)
	if body, intact := unstamp(old); intact {
		text = stamp("#", surfaceBlock.ReplaceAllFunc(body, withBlock))
	}
	return g.save(name, text, updated)
}

// renewed returns a case's surface with the other tools as they are now. Its own tool stays as it was recorded:
// the case has no way for an argument that came later, which must therefore go on being tried as a new one.
func renewed(c events.Case, now []string) []string {
	isOwn := func(line string) bool { return strings.HasPrefix(line, c.Attack.Tool+"(") }
	lines := slices.Concat(lists.Where(c.Surface, isOwn), slices.DeleteFunc(slices.Clone(now), isOwn))
	slices.Sort(lines)
	return lines
}
