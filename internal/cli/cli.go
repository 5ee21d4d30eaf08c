// Package cli gives every droptest binary the same manners: flags, signals, diagnostics and exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/proc"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/schemas"
)

// An Exit is an error that only sets the exit status: whatever there was to say has been said.
type Exit int

// The exit statuses other than 0.
const (
	Findings  Exit = 1
	BadUsage  Exit = 2
	NotTested Exit = 3
	Defect    Exit = 4

	// Interrupted is the shell's convention. It is not 3, which promises a report.
	Interrupted Exit = 130
)

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// ExitFor returns the error that ends a command with the status of an outcome. It is nil for a clean one.
func ExitFor(outcome events.RunOutcome) error {
	switch outcome {
	case events.Clean:
		return nil
	case events.Findings:
		return Findings
	default:
		return NotTested
	}
}

// Main parses the arguments into commands, runs the chosen one, and exits.
// A command's Run method may take a context.Context, which ends on an interrupt.
func Main(name, description string, commands any) {
	proc.HideSelf()
	provider.Hide()
	if filepath.Base(os.Args[0]) == "droptest" { // it handed the command over, and help should name what was typed
		name = "droptest"
	}
	slog.SetDefault(slog.New(slog.DiscardHandler)) // libraries log URLs and bodies unredacted
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Asking for SIGPIPE turns a closed stdout into a write error, so that clean-up still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	stopProfile := profile(name)
	err := Guard(func() error { return run(ctx, name, description, commands) })
	if ctx.Err() != nil && err != nil {
		Notef("interrupted")
		err = Interrupted
	}
	stop()
	stopProfile()
	os.Exit(Report(err))
}

func run(ctx context.Context, name, description string, commands any) error {
	args, launch := splitLaunch(os.Args[1:])
	parser, err := kong.New(commands, kong.Name(name), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, WrapUpperBound: 110}),
		kong.Help(helpWithDefault),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(launch))
	if err != nil {
		return err
	}
	if words := Typed(); words != nil {
		complete(parser.Model.Node, words)
		return nil
	}
	parsed, err := parser.Parse(args)
	if problem, ok := errors.AsType[*schemas.Problem](err); ok { // in a file that a flag names
		return problem
	} else if err != nil {
		help := name
		parseErr, ok := errors.AsType[*kong.ParseError](err)
		if ok && parseErr.Context != nil && parseErr.Context.Selected() != nil {
			help += " " + parseErr.Context.Selected().Path()
		}
		return schemas.Usage(err.Error(), "see `"+help+" --help`")
	}
	provider.Withdraw()
	return parsed.Run()
}

// helpWithDefault follows a binary's help with that of the command which it runs when it is given none.
func helpWithDefault(options kong.HelpOptions, ctx *kong.Context) error {
	usual := ctx.Model.DefaultCmd
	if isAboutBinary := len(ctx.Args) == 1; usual == nil || !isAboutBinary {
		return kong.DefaultHelpPrinter(options, ctx)
	}
	for _, args := range [][]string{nil, {usual.Name}} {
		part, err := kong.Trace(ctx.Kong, args)
		if err != nil {
			return err
		}
		if args == nil {
			part.Path = part.Path[:1]
		} else {
			fmt.Fprintln(ctx.Stdout)
		}
		if err := kong.DefaultHelpPrinter(options, part); err != nil {
			return err
		}
	}
	return nil
}

// Examples lays out command lines for a command's Help method.
func Examples(lines ...string) string {
	return "Examples:\n\n    " + strings.Join(lines, "\n    ")
}

// A Launch is the command line after "--", which starts a target. A command's Run method may take one.
type Launch []string

func splitLaunch(args []string) ([]string, Launch) {
	for i, arg := range args {
		if arg == "--" {
			return args[:i], args[i+1:]
		}
	}
	return args, nil
}

// HandOver runs a sibling binary in this one's place, and returns the error that stands for its exit status.
func HandOver(sibling string, args []string) error {
	path, err := proc.Sibling(sibling)
	if err != nil {
		return err
	}
	status, err := proc.Replace(path, args)
	if err != nil || status == 0 {
		return err
	}
	return Exit(status)
}

// Guard runs f and turns a panic into an error, since Go's own exit status for one means bad usage here.
func Guard(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	return f()
}

// Report prints err and returns the exit status that it stands for.
func Report(err error) int {
	if err == nil {
		return 0
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		status := 0
		for _, part := range joined.Unwrap() {
			status = max(status, Report(part))
		}
		return status
	}
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	if DiskIsFull(err) {
		Notef("the disk is full, so the work is not finished: %v", err)
		Notef("hint: make room there; a run then goes on with --resume, and a campaign with the same command")
		return int(NotTested)
	}
	Notef("%v", err)
	if problem, ok := errors.AsType[*schemas.Problem](err); ok {
		if problem.Hint != "" {
			Notef("hint: %s", problem.Hint)
		}
		return int(BadUsage)
	}
	Notef("hint: unless the message blames the machine, this is a defect in droptest; please report it")
	return int(Defect)
}

// DiskIsFull reports whether an error is for want of room.
func DiskIsFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// Notef prints a diagnostic on stderr.
func Notef(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "droptest: "+redact.Printable(fmt.Sprintf(format, args...)))
}

// IsTerminal reports whether a person is likely at the other end of f.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Version names this build.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return "devel"
}

// NotTestedBecause prints an obstacle with its fix, and returns the error for exit status 3.
func NotTestedBecause(subject string, obstacle *events.Obstacle) error {
	explanation, _ := obstacle.Reason.Explain()
	Notef("%s: %v", subject, obstacle)
	Notef("hint: %s", explanation.Fix)
	return NotTested
}
