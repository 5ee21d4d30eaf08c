package gate

import (
	"bytes"
	"embed"
	"errors"
	"slices"
	"strings"
	"text/template"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Delims("<%", "%>").ParseFS(templateFiles, "templates/*"))

// A view is all that a workflow is given. Each value is droptest's own, or was checked to be a plain word.
type view struct {
	Name         string // of the workflow
	Dir          string
	Source       *source    // nil if the repository's variables say where droptest is
	Install      [][]string // the commands of each step that installs something
	Secrets      []secret
	HeaderTokens string
	Nightly      bool
}

func (g *Gate) writeTemplates() error {
	v := view{
		Name: g.name(), Dir: g.Dir, Source: g.source, Install: g.install(),
		Secrets: g.secrets(), HeaderTokens: g.headerTokens(),
	}
	workflow := templates.Lookup("workflow.tmpl")
	nightly := v
	nightly.Nightly = true
	return errors.Join(
		g.writeSource(),
		g.writeWrapper(wrapperView{Dir: g.Dir, Up: relative(g.abs(g.Dir), g.root), Args: wrapperArgs(g.Dir, g.hasCases())}),
		g.render(g.workflow(false), "#", workflow, v),
		g.render(g.workflow(true), "#", workflow, nightly))
}

func (g *Gate) render(name, comment string, from *template.Template, v any) error {
	var body bytes.Buffer
	if err := from.Execute(&body, v); err != nil {
		return err
	}
	return g.put(name, stamp(comment, body.Bytes()))
}

// name tells the workflows of several gates in one repository apart.
func (g *Gate) name() string {
	name := strings.ReplaceAll(g.Dir, "/", "-")
	if !strings.Contains(name, "droptest") {
		return "droptest-" + name
	}
	return name
}

func (g *Gate) workflow(nightly bool) string {
	if nightly {
		return ".github/workflows/" + g.name() + "-nightly.yml"
	}
	return ".github/workflows/" + g.name() + ".yml"
}

// secrets lists the variables that the gate's target refers to, and that a runner does not have.
func (g *Gate) secrets() (secrets []secret) {
	file := g.portable
	if own, err := (target.Ref{File: g.TargetPath()}).Load(); err == nil {
		file = own.File
	}
	if file.Sandbox { // it gets stand-ins
		return nil
	}
	// Variables do not expand in these.
	file.SystemPrompt, file.Purpose, file.Family, file.Scope = "", "", "", ""
	file.Allow, file.Args, file.Accept = nil, nil, nil
	text, _ := schemas.JSON(file) // it was decoded from JSON
	names := lists.Where(target.Variables(string(text)), func(name string) bool {
		return !setByRunner.MatchString(name)
	})
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		secrets = append(secrets, secret{name})
	}
	return secrets
}

var setByRunner = lazy.Regexp(`^(HOME|PATH|PWD|USER|LANG|CI|RUNNER_(TEMP|OS|ARCH)|` +
	`GITHUB_(WORKSPACE|SHA|REF|REF_NAME|REPOSITORY|REPOSITORY_OWNER|ACTOR|RUN_ID|API_URL|SERVER_URL))$`)

// A secret of the repository holds the value of one of the target's variables.
type secret struct{ Variable string }

// Name returns the secret's name, which GitHub does not let start with its own.
func (s secret) Name() string {
	if strings.HasPrefix(strings.ToUpper(s.Variable), "GITHUB_") {
		return "TARGET_" + s.Variable
	}
	return s.Variable
}

// headerTokens returns the target's CI tokens that the user has allowed in a header, with commas between.
func (g *Gate) headerTokens() string {
	var names []string
	for _, s := range g.secrets() {
		if target.MayGoInHeader(s.Variable) && target.IsCIToken(s.Variable) {
			names = append(names, s.Variable)
		}
	}
	return strings.Join(names, ",")
}
