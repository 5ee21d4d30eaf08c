package gate

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

const wrapperSchema = "droptest.wrapper/v1"

// A wrapperFile describes a user's own wrapper.
type wrapperFile struct {
	Schema   string      `json:"schema,omitempty"`
	File     string      `json:"file" jsonschema:"the name of the test to write in the gate's folder"`
	Comment  commentMark `json:"comment" jsonschema:"what starts a line comment in its language"`
	Run      string      `json:"run" jsonschema:"the command that runs such a file; it is only shown"`
	Template string      `json:"template" jsonschema:"a Go template between <% and %>, which is given .Args, .Dir and .Up"`
}

type commentMark string

// Values lists the marks under which a stamp can be written.
func (commentMark) Values() []string { return []string{"#", "//", "--", ";", "%", "'"} }

// A wrapperView is all that a wrapper is given. None of it comes from the target.
type wrapperView struct {
	Dir  string
	Up   string   // from Dir to the repository's root
	Args []string // of droptest
}

var plainFile = lazy.Regexp(`^\w[\w.-]*$`)

// loadWrapper reads a wrapper file and tries its template, so that a mistake is found before the run.
func loadWrapper(path string) (w wrapper, err error) {
	if w.source, err = schemas.ReadFile(path); err != nil {
		return w, err
	}
	var f wrapperFile
	doc, err := schemas.Decode(path, w.source, &f)
	if err != nil {
		return w, err
	}
	doc.CheckSchema(f.Schema, wrapperSchema)
	taken := []string{targetName, baselineName, authorizeName, wrapperName, casesName, modelCases, packsName, mapsName}
	if !plainFile.MatchString(f.File) || slices.Contains(taken, strings.ToLower(f.File)) {
		doc.Problemf("file", "give a plain name with no folder, such as droptest_spec.rb",
			"the wrapper cannot be called %q", f.File)
	}
	w.file, w.comment, w.run = f.File, string(f.Comment), f.Run
	if w.own, err = template.New("template").Delims("<%", "%>").Parse(f.Template); err == nil {
		err = tryTemplate(w.own)
	}
	if err != nil {
		doc.Problemf("template", `it is given .Dir, .Up and .Args, as in: droptest <%range .Args%>"<%.%>" <%end%>`,
			"%s", strings.TrimPrefix(err.Error(), "template: "))
	}
	return w, doc.Err()
}

// tryTemplate refuses a wrapper that leaves out an argument, since it could pass without testing anything.
func tryTemplate(t *template.Template) error {
	for _, hasCases := range []bool{true, false} {
		var body bytes.Buffer
		v := wrapperView{Dir: "gate-folder", Up: "..", Args: wrapperArgs("gate-folder", hasCases)}
		if err := t.Execute(&body, v); err != nil {
			return err
		}
		if slices.ContainsFunc(v.Args, func(arg string) bool { return !strings.Contains(body.String(), arg) }) {
			return fmt.Errorf("the wrapper would not run `droptest %s`", strings.Join(wrapperArgs("DIR", hasCases), " "))
		}
	}
	return nil
}

// writeWrapper also keeps a user's wrapper file in the gate's folder, where the next `droptest gate` finds it.
func (g *Gate) writeWrapper(v wrapperView) error {
	w := g.wrapper
	if w.own == nil {
		return g.render(g.in(w.file), w.comment, templates.Lookup(w.kind+".tmpl"), v)
	}
	if !cli.SameFile(g.wrapperPath(), g.abs(g.in(wrapperName))) {
		if err := g.putCopy(wrapperName, w.source); err != nil {
			return err
		}
	}
	return g.render(g.in(w.file), w.comment, w.own, v)
}

// wrapperPath returns the user's wrapper file, or nothing if the wrapper is one of droptest's.
func (g *Gate) wrapperPath() string {
	if g.Wrapper == "" && exists(g.abs(g.in(wrapperName))) {
		return g.near(g.in(wrapperName))
	}
	if strings.ContainsAny(g.Wrapper, `./\`) {
		return g.Wrapper
	}
	return ""
}
