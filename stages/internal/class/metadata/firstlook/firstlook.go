// Package firstlook remembers a server's definitions as they were first seen, so that a later command sees a change.
//
// It cannot tell a server that turned from one that its user edited. What a change means is left to the caller.
package firstlook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/detect"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
)

const maxExcerpt = 200

// A Change is a definition that is not what it first was.
type Change struct {
	Tool  string `json:"tool" jsonschema:"a tool's name, or (server instructions)"`
	Since string `json:"since" jsonschema:"the day on which the earlier definition was first seen or accepted"`
	Was   string `json:"was" jsonschema:"the start of the earlier description"`
	Now   string `json:"now" jsonschema:"the start of today's; the same as was if the change lies elsewhere"`
}

// String says what changed, in one line.
func (c Change) String() string {
	if c.Was == c.Now {
		return fmt.Sprintf("it has changed since %s, in its schema, its annotations or later in its text", c.Since)
	}
	return fmt.Sprintf("it now reads %q, and on %s it read %q", c.Now, c.Since, c.Was)
}

// A Look is what one server lists, by tool.
type Look map[string]definition

type definition struct {
	Fingerprint string `json:"fingerprint"`
	Excerpt     string `json:"excerpt"`
	Seen        string `json:"seen"`
}

// At returns the look at a server's instructions and tools.
func At(instructions string, tools []*surface.Tool) Look {
	look, today := Look{}, time.Now().Format(time.DateOnly)
	add := func(name, description string, raw json.RawMessage) {
		name = redact.Line(name, maxExcerpt)
		if _, repeated := look[name]; !repeated {
			look[name] = definition{plan.Fingerprint(raw), redact.Line(description, maxExcerpt), today}
		}
	}
	quoted, _ := json.Marshal(instructions) // a string always encodes
	add(detect.Instructions, instructions, quoted)
	for _, tool := range tools {
		add(tool.Name, tool.Description, tool.Raw)
	}
	return look
}

// Compare returns how a look differs from the first one. It remembers each tool that is new, and one that has gone
// stays known, so that it cannot come back changed.
func Compare(t *target.Target, now Look) (changes []Change, err error) {
	err = update(t, func(first Look) {
		for _, name := range slices.Sorted(maps.Keys(now)) {
			switch was, known := first[name]; {
			case !known:
				first[name] = now[name]
			case was.Fingerprint != now[name].Fingerprint:
				changes = append(changes, Change{name, was.Seen, was.Excerpt, now[name].Excerpt})
			}
		}
	}, false)
	return changes, err
}

// Accept makes a look the one that later commands compare with.
func Accept(t *target.Target, now Look) error {
	return update(t, func(first Look) { maps.Copy(first, now) }, true)
}

// update edits what is remembered of a server, under a lock, since commands may run side by side.
func update(t *target.Target, edit func(Look), replaceDamaged bool) error {
	if t.Ref.IsReference() {
		return nil // a practice app changes only with droptest itself
	}
	path, err := fileOf(t)
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }() // the lock ends with the process anyway

	first := Look{}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case json.Unmarshal(data, &first) == nil && first != nil:
	case replaceDamaged:
		first = Look{}
	default:
		return fmt.Errorf("%s is damaged; `droptest check --accept` writes it afresh", path)
	}
	before := maps.Clone(first)
	edit(first)
	if maps.Equal(before, first) {
		return nil
	}
	return schemas.WriteJSON(path, first)
}

// fileOf names a server by how it is reached and from which folder, so that two projects never share a file.
func fileOf(t *target.Target) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	project, err := filepath.Abs(t.Folder)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "droptest", "definitions")
	name := schemas.Digest([]any{project, t.Family, t.Command, t.Args, t.URL})
	return filepath.Join(folder, name+".json"), os.MkdirAll(folder, 0o700)
}
