package gate

import (
	"os"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

// A source is the commit from which the workflows build droptest.
type source struct{ Repository, Commit string }

var sourceForm = lazy.Regexp(`^([\w.-]+/[\w.-]+)@([0-9a-f]{40})$`)

// loadSource takes the source from the command line, or else from the gate's folder.
func (g *Gate) loadSource() error {
	given, file := g.Source, ""
	if _, err := os.Stat(g.near(g.in(sourceName))); given == "" && err == nil {
		file = g.near(g.in(sourceName))
		text, err := schemas.ReadFile(file)
		if err != nil {
			return err
		}
		given = strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	}
	if given == "" {
		return nil
	}
	parts := sourceForm.FindStringSubmatch(given)
	if parts == nil {
		return &schemas.Problem{
			File: file, Message: "droptest's source is not given as OWNER/NAME@COMMIT",
			Hint: "give --source a GitHub repository that holds droptest, and a commit's full SHA of 40 digits",
		}
	}
	g.source = &source{parts[1], parts[2]}
	return nil
}

func (g *Gate) writeSource() error {
	name := g.in(sourceName)
	if g.Source == "" {
		return nil
	}
	action := wrote
	if g.has(name) {
		action = updated
	}
	return g.save(name, []byte(g.Source+"\n"), action)
}
