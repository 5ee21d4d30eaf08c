package cli

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// Authority is the flag of every command that touches a target.
type Authority struct {
	Authorize []string `env:"DROPTEST_AUTHORIZE" placeholder:"NAME" help:"State that you may test this target: its scope, else its family. Of several servers, list each."`
	Exposure
}

// Exposure holds the flags that let a target file do what is otherwise refused.
type Exposure struct {
	AllowHeaderToken headerTokens `env:"DROPTEST_ALLOW_HEADER_TOKEN" placeholder:"VAR" help:"Let this CI token, such as GITHUB_TOKEN, go into the target's headers."`
	AllowWideScope   wideScope    `help:"Let the target's scope be your home folder or the whole disk."`
}

type (
	headerTokens []string
	wideScope    bool
)

// AfterApply hands the flag on to each process that opens the target.
func (names headerTokens) AfterApply() error {
	if len(names) == 0 { // the parser also calls this for the commands that were not chosen
		return nil
	}
	return os.Setenv(target.HeaderTokenVariable, strings.Join(names, ","))
}

// AfterApply hands the flag on to each process that opens the target.
func (allowed wideScope) AfterApply() error {
	if !allowed {
		return nil
	}
	return os.Setenv(target.WideScopeVariable, "1")
}

// Grants are the flags that let droptest do more than read.
type Grants struct {
	Allow       []string `placeholder:"GLOB" help:"Tools that droptest may write with, on records of its own."`
	Disposable  bool     `help:"All of the target's stored state may be destroyed, on every one of its servers."`
	Sandbox     bool     `help:"Run the server with no network and none of your files, and try every tool. It needs Linux and bubblewrap."`
	SandboxRead []string `placeholder:"DIR" type:"path" sep:"none" help:"A further folder that the server may read in the sandbox."`
}

// Give adds the grants to a target.
func (g Grants) Give(ref *target.Ref) {
	ref.Allow, ref.Disposable, ref.Sandbox, ref.SandboxRead = g.Allow, g.Disposable, g.Sandbox, g.SandboxRead
}

// SandboxArgs returns the flags for the sandbox as a command line.
func SandboxArgs(sandbox bool, folders []string) (args []string) {
	if sandbox {
		args = append(args, "--sandbox")
	}
	for _, folder := range folders {
		args = append(args, "--sandbox-read="+folder)
	}
	return args
}

// TargetFlags name a target, and say what may be done to it.
type TargetFlags struct {
	Target string `arg:"" optional:"" help:"A target file, or a practice app such as reference:vulnerable. Or give --url, or end with -- COMMAND ARGS."`
	URL    string `placeholder:"URL" help:"The address of an MCP server that speaks streamable HTTP."`
	Authority
	Grants
}

// Given reports whether the command line names a target at all.
func (f TargetFlags) Given(launch Launch) bool {
	return f.Target != "" || f.URL != "" || len(launch) > 0
}

// Args returns the flags as a command line, to hand the same target to a sibling binary.
func (f TargetFlags) Args(launch Launch) (args []string) {
	for _, flag := range [][2]string{
		{"", f.Target}, {"--url=", f.URL},
		{"--authorize=", strings.Join(f.Authorize, ",")}, {"--allow=", strings.Join(f.Allow, ",")},
	} {
		if flag[1] != "" {
			args = append(args, flag[0]+flag[1])
		}
	}
	if f.Disposable {
		args = append(args, "--disposable")
	}
	return slices.Concat(args, SandboxArgs(f.Sandbox, f.SandboxRead), []string{"--"}, launch)
}

// Open loads the target and checks that it is authorised and can be started.
func (f TargetFlags) Open(launch Launch) (*target.Target, error) {
	return RunTarget{TargetFlags: f}.Open(launch)
}

func (f TargetFlags) ref(launch Launch) (target.Ref, error) {
	ways := []bool{f.Target != "", f.URL != "", len(launch) > 0}
	ways = slices.DeleteFunc(ways, func(given bool) bool { return !given })
	if len(ways) != 1 {
		return target.Ref{}, schemas.Usage("name exactly one target",
			"give a target file, or --url URL, or end with `-- COMMAND ARGS`; to try droptest out, give reference:vulnerable")
	}
	ref := target.Ref{File: f.Target, URL: f.URL, Command: launch}
	if f.Target == "" {
		if len(f.Authorize) != 1 {
			return ref, schemas.Usage("this target is not authorised",
				"if it is yours to test, name it with one --authorize NAME before the command or URL")
		}
		ref.Name = f.Authorize[0]
	}
	return ref, nil
}

// RunTarget is [TargetFlags] for the commands that attack a target, which may be all the servers of a client.
type RunTarget struct {
	TargetFlags
	SetFlags
}

// SetFlags are those that [RunTarget] adds.
type SetFlags struct {
	From         string `placeholder:"CLIENT_CONFIG" help:"Take the servers in an MCP client's config as one target. --authorize lists each."`
	HostApproves bool   `help:"The host app asks the user before every call, to any server."`
}

// Given reports whether the command line names a target at all.
func (f RunTarget) Given(launch Launch) bool { return f.From != "" || f.TargetFlags.Given(launch) }

// Args returns the flags as a command line, to hand the same target to a sibling binary.
func (f RunTarget) Args(launch Launch) (args []string) {
	if f.From != "" {
		args = append(args, "--from="+f.From)
	}
	if f.HostApproves {
		args = append(args, "--host-approves")
	}
	return append(args, f.TargetFlags.Args(launch)...)
}

// Open loads the target and checks that it is authorised and can be started.
func (f RunTarget) Open(launch Launch) (*target.Target, error) {
	ref, err := f.wholeRef(launch)
	if err != nil {
		return nil, err
	}
	return ref.Open(f.Authorize)
}

// Load loads the target and checks that it is authorised, and leaves open whether it can be started.
func (f RunTarget) Load(launch Launch) (*target.Target, error) {
	ref, err := f.wholeRef(launch)
	if err != nil {
		return nil, err
	}
	t, err := ref.Load()
	if err != nil {
		return nil, err
	}
	return t, t.Authorize(f.Authorize)
}

func (f RunTarget) wholeRef(launch Launch) (target.Ref, error) {
	ref, err := f.ref(launch)
	switch {
	case f.From == "":
	case f.TargetFlags.Given(launch):
		return ref, schemas.Usage("--from takes no other target", "give one of them")
	default:
		ref, err = ConfigRef(f.From)
	}
	f.Give(&ref)
	ref.HostApproves = f.HostApproves
	return ref, err
}

// ConfigRef returns the target that is all the servers in a client's config.
func ConfigRef(path string) (target.Ref, error) {
	absolute, err := filepath.Abs(path)
	return target.Ref{Name: target.ConfigName(path), From: absolute, Dir: filepath.Dir(absolute)}, err
}

// CellFlags say how a target is attacked.
type CellFlags struct {
	Class   []events.Class `placeholder:"W4" help:"Test only these weakness classes."`
	Learned string         `placeholder:"FILE" help:"Check the calls in this learned.yaml from an earlier run, instead of searching for them."`
	PlannerFlags
}

// Cell returns the unit of work for one new run on t.
func (f CellFlags) Cell(t *target.Target) (events.Cell, error) {
	cell, err := f.PlannerFlags.Cell(t)
	if err != nil {
		return cell, err
	}
	cell.Run, cell.Classes = NewRunID(), t.WeaknessClasses
	if f.Learned != "" {
		if err := t.NeedsOneServer("--learned"); err != nil {
			return cell, err
		}
		if cell.Target.Learned, err = filepath.Abs(f.Learned); err != nil {
			return cell, err
		}
	}
	if len(f.Class) > 0 {
		cell.Classes = nil
	}
	for _, name := range f.Class {
		class := events.Class(strings.ToUpper(string(name)))
		if !slices.Contains(class.Values(), string(class)) {
			return cell, schemas.Usage("unknown class "+string(name), "use one of: "+strings.Join(class.Values(), ", "))
		}
		cell.Classes = append(cell.Classes, class)
	}
	return cell, nil
}

// NewRunID returns an id that sorts by time.
func NewRunID() string {
	return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
}

// NoteUnknownServers warns of each authorised name that is not among those of a client's config.
func NoteUnknownServers(authorized, names []string) {
	for _, name := range authorized {
		if !slices.Contains(names, name) {
			Notef("the config has no server %q; %s", name, schemas.Suggest(name, names))
		}
	}
}
