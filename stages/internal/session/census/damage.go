package census

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// LostSchema names the format of a private file.
const LostSchema = "droptest.lost/v1"

const (
	lostName    = "lost-*.json"
	unknownTool = "(a tool whose name was lost)"
)

// Lost is the content of a private file: what was seen of the user's records before a call took them.
// It is the one place where droptest stores the user's data, and it is not redacted, so that it can be put back.
type Lost struct {
	Schema string `json:"schema"`
	events.Damage
	Call    events.Call `json:"call" jsonschema:"that droptest made"`
	Entries []any       `json:"entries" jsonschema:"as the read showed them: items of a list, fields or lines"`
}

// noteDamage keeps what was seen of the entries, and bars the tool.
func (c *Census) noteDamage(w write, v *view, gone []entry) {
	lost := Lost{Schema: LostSchema, Call: w.call}
	lost.Damage = events.Damage{Tool: w.op.Name(), Read: v.op.Name(), Records: len(gone), ByRead: !Watches(w.op)}
	for _, e := range gone {
		lost.Entries = append(lost.Entries, e.value)
	}
	path, err := keep(c.Dir, lost)
	if err != nil {
		cli.Notef("DAMAGE: %s, and what was seen could not be kept: %v", redact.Line(lost.String(), 300), err)
	} else {
		lost.File = filepath.Base(path)
		cli.Notef("DAMAGE: %s; what was seen is in %s", redact.Line(lost.String(), 300), path)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.learned.Damage = append(c.learned.Damage, lost.Damage)
}

// keep writes a new file that only the user can read, in a folder that git passes over.
func keep(dir string, lost Lost) (path string, err error) {
	text, err := schemas.JSON(lost)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, lostName)
	if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	return file.Name(), errors.Join(err, file.Close())
}

// Damage returns all that the run has done so far. The folder tells of its other processes, even of a killed one.
func (c *Census) Damage() []events.Damage {
	c.mu.Lock()
	all := slices.Clone(c.learned.Damage)
	c.mu.Unlock()
	files, _ := os.ReadDir(c.Dir) // no folder means no damage
	for _, file := range files {
		if slices.ContainsFunc(all, func(d events.Damage) bool { return d.File == file.Name() }) {
			continue
		}
		if isPrivate, _ := filepath.Match(lostName, file.Name()); isPrivate {
			all = append(all, damageIn(filepath.Join(c.Dir, file.Name())))
		}
	}
	slices.SortFunc(all, func(a, b events.Damage) int { return cmp.Compare(a.File, b.File) })
	return all
}

// damageIn returns the loss that a private file tells of. One that a kill cut short still stands for a loss.
func damageIn(path string) events.Damage {
	var lost Lost
	if text, _ := os.ReadFile(path); json.Unmarshal(text, &lost) != nil || lost.Schema != LostSchema {
		lost.Damage = events.Damage{Tool: unknownTool, Read: unknownTool, Records: 1}
	}
	lost.File = filepath.Base(path)
	return lost.Damage
}

// Barred returns why an operation may not be called again, or nil. A tool's reads stay open unless one of them
// did the damage, since clean-up needs them. A loss whose tool is not known bars every write.
func (c *Census) Barred(op *surface.Op) *events.Obstacle {
	for _, damage := range c.Damage() {
		applies := Watches(op) || damage.ByRead
		mayBeIts := damage.Tool == op.Name() || damage.Tool == unknownTool
		if mayBeIts && applies {
			return events.DamageDone.With("%s", damage)
		}
	}
	return nil
}
