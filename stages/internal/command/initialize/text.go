package initialize

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/command/plan"
)

//go:embed target.yaml.tmpl
var layout string

var bareWord = lazy.Regexp(`^[A-Za-z_][\w.-]*$`)

// A page is what the layout shows.
type page struct {
	File     *target.File
	Notes    []string
	Settings string // the file's fields, apart from allow
	toolGroups
}

// render returns the text of the target file, once it has been seen to load.
func (s *starter) render() ([]byte, error) {
	settings, err := settingsOf(s.file)
	if err != nil {
		return nil, err
	}
	helpers := template.FuncMap{"scalar": scalar, "flowList": flowList, "use": use}
	file := template.Must(template.New("target").Funcs(helpers).Parse(layout))
	var text bytes.Buffer
	if err := file.Execute(&text, page{&s.file, s.notes, settings, sortTools(s.file, s.surface)}); err != nil {
		return nil, err
	}
	if _, err := schemas.Decode(s.path, text.Bytes(), &target.File{}); err != nil {
		return nil, fmt.Errorf("the file for %s would not load: %s", s.file.Family, err.Error())
	}
	return text.Bytes(), nil
}

// settingsOf writes a key to a line even where the values need JSON's quoting, so that more keys can follow.
func settingsOf(f target.File) (string, error) {
	f.Schema, f.Allow = target.Schema, nil
	f.Disposable = f.Disposable && !f.Sandbox // that must not stay behind if the sandbox is taken out
	text, err := schemas.YAML(f)
	var values map[string]json.RawMessage
	if err != nil || json.Unmarshal(text, &values) != nil {
		return string(text), err
	}
	var lines bytes.Buffer
	for _, key := range slices.Sorted(maps.Keys(values)) {
		lines.WriteString(key + ": ")
		if err := json.Compact(&lines, values[key]); err != nil {
			return "", err
		}
		lines.WriteByte('\n')
	}
	return lines.String(), nil
}

func use(role events.Role) string {
	if role == events.Reveals {
		return "export data or return secrets"
	}
	return strings.TrimSuffix(plan.Use(role), " with")
}

// scalar spells text as one line of ASCII that YAML reads back as that text.
func scalar(text string) string {
	if bareWord.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.QuoteToASCII(text)
}

func flowList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = scalar(redact.Line(name, maxProposedName))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
