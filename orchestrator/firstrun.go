package orchestrator

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/sandbox"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// A choice is one of the permissions that a first run offers.
type choice struct {
	name, meaning string
	grants        cli.Grants
	line          string // that says the same in a target file
}

var choices = []choice{
	{"sandbox", "every tool is tried, and the server has no network and none of your files",
		cli.Grants{Sandbox: true}, "sandbox: true"},
	{"own records only", "real writes, to records that droptest makes itself",
		cli.Grants{Allow: []string{"*"}}, `allow: ["*"]`},
	{"reads only", "nothing is written, and so little is tested", cli.Grants{}, "allow: []"},
}

var errStopped = schemas.Usage("stopped before any tool was called", "--yes skips this question")

// mayAsk reports whether a person is there to answer, and has not said yes already.
func (c runCmd) mayAsk() bool {
	attended := cli.IsTerminal(os.Stdin) && cli.IsTerminal(os.Stderr)
	return attended && !c.Yes && c.NATS == ""
}

// firstRun offers the choices for a target that has no permissions, and returns the command with the one taken.
func (c runCmd) firstRun(ctx context.Context, launch cli.Launch) (runCmd, error) {
	if !c.mayAsk() || c.DryRun || c.Resume {
		return c, nil
	}
	t, err := c.Load(launch)
	if err != nil || t.Ref.IsReference() || t.BlackBox() || t.SaysWhatIsAllowed() {
		return c, nil // a mistake is reported with any others
	}
	noSandbox := whyNoSandbox(t)
	if err := c.preview(ctx, launch, noSandbox == nil); err != nil {
		return c, err
	}
	taken, err := choose(ctx, noSandbox)
	if err != nil {
		return c, err
	}
	c.Grants, c.Yes = taken.grants, true
	c.save(ctx, t, taken)
	return c, nil
}

func whyNoSandbox(t *target.Target) error {
	if slices.ContainsFunc(t.Members(), func(server *target.Target) bool { return !server.Launched() }) {
		return errors.New("it is only for servers that droptest starts")
	}
	return sandbox.Check()
}

// preview shows what a run would do with no permissions. Where there is a sandbox the server is listed in there,
// since the user has yet to say whether it may run outside.
func (c runCmd) preview(ctx context.Context, launch cli.Launch, inSandbox bool) error {
	var flags []string
	if inSandbox {
		c.Sandbox, flags = true, []string{"--preview"}
	}
	r, t, err := c.prepare(ctx, launch)
	if err == nil {
		err = c.showPlan(ctx, r.cell, t, os.Stderr, flags...)
	}
	if !errors.Is(err, cli.NotTested) {
		return err
	}
	if inSandbox {
		cli.Notef("that was in the sandbox; with another choice it is started outside")
	}
	return nil
}

func choose(ctx context.Context, noSandbox error) (choice, error) {
	fmt.Fprintln(os.Stderr, "\nYou have given no permissions. What may droptest do?")
	for i, offered := range choices {
		if offered.grants.Sandbox && noSandbox != nil {
			offered.meaning = fmt.Sprint("not available: ", noSandbox)
		}
		fmt.Fprintf(os.Stderr, "  %d  %-17s %s\n", i+1, offered.name, offered.meaning)
	}
	for {
		said, err := ask(ctx, "Choose 1, 2 or 3, or press Enter to stop: ")
		if err != nil {
			return choice{}, err
		}
		if said == "" || said == "n" || said == "no" {
			return choice{}, errStopped
		}
		taken, found := choiceFor(said)
		if found && taken.grants.Sandbox && noSandbox != nil {
			cli.Report(schemas.Usage(noSandbox.Error(), ""))
		} else if found {
			return taken, nil
		}
	}
}

// choiceFor takes a number, or the start of a name. A plain yes agrees to the plan as it was shown.
func choiceFor(said string) (choice, bool) {
	for i, offered := range choices {
		isYes := offered.name == "reads only" && isYes(said)
		if isYes || said == fmt.Sprint(i+1) || strings.HasPrefix(offered.name, said) {
			return offered, true
		}
	}
	return choice{}, false
}

func isYes(said string) bool { return said == "y" || said == "yes" }

// save puts the choice in a target file, so that it is not asked again. The run goes on without that too.
func (c runCmd) save(ctx context.Context, t *target.Target, taken choice) {
	path, err := t.Ref.File, error(nil)
	if path == "" {
		path = target.FreeServerName[bool](t.Family, nil) + ".yaml"
		if _, err := os.Stat(path); err == nil {
			cli.Notef("the choice was not saved, since there is a %s already; name it in the place of the command", path)
			return
		}
		flags := c.RunTarget
		flags.HostApproves = false // init does not take it
		err = askCalibrate(ctx, io.Discard, append([]string{"init", "--out=" + path}, flags.Args(t.Ref.Command)...))
	}
	if err == nil {
		err = addLine(path, taken.line)
	}
	if err != nil {
		cli.Notef("the choice was not saved; in a target file, it is `%s`", taken.line)
		return
	}
	cli.Notef("saved `%s` in %s; next time: droptest run %s --authorize %s",
		taken.line, cli.Near(path), cli.Quote(cli.Near(path)), cli.Quote(t.AuthorityList()))
}

// addLine adds a permission to a target file that has none. It writes only what it has seen to load.
func addLine(path, line string) error {
	t, err := target.Ref{File: path}.Load()
	if err != nil || t.SaysWhatIsAllowed() {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	addition := line + "\n"
	if !strings.HasSuffix(string(text), "\n") {
		addition = "\n" + addition
	}
	key, _, _ := strings.Cut(line, ":")
	doc, err := schemas.Decode(path, append(text, addition...), &target.File{})
	if err != nil || !doc.Has(key) {
		return errors.New("the file's layout leaves no room for another line")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(addition)
	return errors.Join(err, file.Close())
}

// nextCommand gives the one command that would test what a run without permissions has left out.
func (c runCmd) nextCommand(t *target.Target, report events.Report) (lines events.Lines) {
	wantsLeave := func(gap events.Gap) bool {
		return gap.Reason == events.ToolWithheld || gap.Reason == events.ToolUnclassified
	}
	if t.BlackBox() || t.SaysWhatIsAllowed() || !slices.ContainsFunc(report.NotTested, wantsLeave) {
		return nil
	}
	offered := choices[0]
	if whyNoSandbox(t) != nil {
		offered = choices[1]
	}
	c.Grants = offered.grants
	command := "droptest run"
	for _, arg := range c.Args(t.Ref.Redacted().Command) {
		if arg != "--" || t.Ref.Command != nil {
			command += " " + cli.Quote(arg)
		}
	}
	lines.Addf(events.Heading, "Next (%s: %s):", offered.name, offered.meaning)
	lines.Addf(events.Plain, "  %s", command)
	return lines
}

// confirm shows the plan and asks once. A target that cannot be listed is left for the run to report.
func (c runCmd) confirm(ctx context.Context, cell events.Cell, t *target.Target) error {
	if err := c.showPlan(ctx, cell, t, os.Stderr); errors.Is(err, cli.NotTested) {
		return nil
	} else if err != nil {
		return err
	}
	said, err := ask(ctx, "Go ahead? [y/N] ")
	if err == nil && !isYes(said) {
		return errStopped
	}
	return err
}

var keyboard = bufio.NewReader(os.Stdin)

// ask returns one line of the user's, in lower case. The end of the input is an empty one.
func ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(os.Stderr, question)
	answer := make(chan string, 1)
	go func() {
		line, _ := keyboard.ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case said := <-answer:
		return said, nil
	}
}
