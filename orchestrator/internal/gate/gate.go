// Package gate turns a run into files in a repository that keep its findings fixed, and holds later runs to them.
//
// It reads a finished run folder, and drives cases by starting `droptest test`. No name or text from a target goes
// into generated code or workflows: it stays in data files, which they read.
package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// The entries of a gate's folder, beside its wrapper.
const (
	targetName    = "target.yaml"
	baselineName  = "baseline.yaml"
	coverageName  = "coverage.yaml" // only without a baseline
	authorizeName = "authorize.txt"
	sourceName    = "source.txt"
	wrapperName   = "wrapper.yaml"
	learnedName   = "learned.yaml"
	packsName     = "packs"
	mapsName      = "maps"
	casesName     = "cases"
	modelCases    = "model-cases" // apart, since the wrapper and the workflows have no model
)

// Options are the flags of `droptest gate`, beyond those of a run.
type Options struct {
	Repo     string   `default:"." placeholder:"DIR" help:"The root of the repository; by default the working directory."`
	Dir      string   `default:"droptest" placeholder:"DIR" help:"The gate's folder in the repository; by default droptest."`
	Wrapper  string   `placeholder:"KIND" help:"The test wrapper: go, pytest, vitest, jest, node, or the path of a wrapper file. By default it is inferred."`
	Baseline bool     `help:"Start green: record today's findings, tools and coverage. An existing baseline is never reset."`
	Check    bool     `help:"Hold the target to the gate, and write nothing into the repository."`
	Pend     []string `placeholder:"ID" help:"Add this open finding to the baseline."`
	Review   []string `placeholder:"TOOL" sep:"none" help:"Record that you have read this tool's present definition."`
	Waive    []string `placeholder:"TOOL" sep:"none" help:"Record that this tool is no longer tested as it was."`
	Source   string   `placeholder:"OWNER/NAME@COMMIT" help:"The GitHub repository and commit from which the workflows build droptest."`
	OpenPR   bool     `name:"open-pr" help:"Commit the gate's files on a new branch, push it and open a pull request."`
}

// A Gate is the gate of one target in one repository, whether or not it has been written yet.
type Gate struct {
	Options
	root     string    // the repository, as an absolute path
	baseline *Baseline // nil if there is none
	coverage *Baseline // what a gate with no baseline last passed with; nil for one of the first release
	newGaps  []Cell    // what the run left undecided only because its probes are not the gate's
	wrapper  wrapper
	source   *source // nil if none has been given

	target   *target.Target
	portable target.File
	written  []entry
}

// A folder's name goes into generated code as it is, so it must be plain.
var plainDir = lazy.Regexp(`^[A-Za-z0-9][\w.-]*(/[A-Za-z0-9][\w.-]*)*$`)

// Open checks the options against the repository, so that a mistake is found before the target is touched.
func Open(ctx context.Context, o Options) (g *Gate, err error) {
	g = &Gate{Options: o}
	if g.root, err = filepath.Abs(o.Repo); err != nil {
		return nil, err
	}
	if info, err := os.Stat(g.root); err != nil || !info.IsDir() {
		return nil, problem(o.Repo, "this is not a folder", "give the root of your repository with --repo")
	}
	g.Dir = path.Clean(filepath.ToSlash(o.Dir))
	if !plainDir.MatchString(g.Dir) {
		return nil, schemas.Usage("--dir must be a plain folder inside the repository",
			"use letters, digits, - and _, as in tests/droptest")
	}
	if info, err := os.Stat(g.abs(g.Dir)); err == nil && !info.IsDir() {
		return nil, problem(g.near(g.Dir), "this is not a folder", "give the gate another place with --dir")
	}
	if err := cmp.Or(g.loadStandards(), g.loadSource()); err != nil {
		return nil, err
	}
	amends := len(slices.Concat(o.Pend, o.Review, o.Waive)) > 0
	writes := amends || o.Baseline || o.OpenPR
	switch {
	case o.Check && writes:
		return nil, schemas.Usage(
			"--check writes nothing, so it takes no --baseline, --pend, --review, --waive or --open-pr",
			"it finds the baseline by itself; to change the gate, leave out --check")
	case o.Check && !exists(g.TargetPath()):
		return nil, problem(g.near(g.Dir), "there is no gate here",
			"write one with `droptest gate TARGET`, or give its place with --repo and --dir")
	case o.Check:
		return g, nil
	case amends && g.baseline == nil:
		return nil, schemas.Usage("--pend, --review and --waive change a baseline, and there is none",
			"start one with --baseline")
	}
	if g.wrapper, err = g.chooseWrapper(); err == nil && o.OpenPR {
		err = g.checkGit(ctx)
	}
	return g, err
}

// Aim says which target is about to be run. It fails if the gate is another target's, or could not work from a clone.
func (g *Gate) Aim(t *target.Target, classes []events.Class) (err error) {
	g.target = t
	if exists(g.TargetPath()) {
		if err := g.checkSameTarget(classes); err != nil {
			return err
		}
	}
	if !g.Check {
		g.portable, err = portable(t, g.root, g.abs(g.Dir))
		g.portable.WeaknessClasses = classes
	}
	return err
}

// checkSameTarget refuses a run that would replace the gate's target with another, or test less of it.
func (g *Gate) checkSameTarget(classes []events.Class) error {
	own, err := target.Ref{File: g.TargetPath()}.Load()
	if err != nil {
		return err
	}
	if own.Family != g.target.Family {
		return own.Problem("family", "give each target a folder of its own with --dir",
			"this gate is for "+own.Family+", not "+g.target.Family)
	}
	leftOut := func(c events.Class) bool { return !slices.Contains(classes, c) }
	wider := len(own.WeaknessClasses) == 0 || slices.ContainsFunc(own.WeaknessClasses, leftOut) // none means all
	if len(classes) > 0 && wider {
		return own.Problem("weakness_classes", "leave out --class; to narrow the gate, edit weakness_classes in this file",
			"this run would test fewer classes than the gate does")
	}
	return nil
}

// TargetPath returns the place of the gate's own target file.
func (g *Gate) TargetPath() string { return g.near(g.in(targetName)) }

// in returns the name, from the repository's root, of an entry of the gate's folder.
func (g *Gate) in(parts ...string) string { return path.Join(g.Dir, path.Join(parts...)) }

func (g *Gate) abs(name string) string  { return filepath.Join(g.root, filepath.FromSlash(name)) }
func (g *Gate) near(name string) string { return cli.Near(g.abs(name)) }

// command returns the command line that runs this gate again.
func (g *Gate) command(flags ...string) string {
	words := []string{"droptest gate --authorize", cli.Quote(g.target.AuthorityList())}
	if g.Repo != "." {
		words = append(words, "--repo", cli.Quote(g.Repo))
	}
	if g.Dir != "droptest" {
		words = append(words, "--dir", g.Dir)
	}
	return strings.Join(append(words, flags...), " ")
}

func problem(file, message, hint string) error {
	return &schemas.Problem{File: file, Message: message, Hint: hint}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
