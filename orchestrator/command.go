package orchestrator

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
)

const description = "Tests your own MCP server. " +
	`It assumes that the model gets fooled, and shows whether the app stops the harm anyway.

    droptest run reference:vulnerable
    droptest run --authorize NAME --sandbox -- COMMAND ARGS`

// owners names the sibling binary that each handed-over command belongs to.
var owners = map[string]string{
	"init": "droptest-calibrate", "cleanup": "droptest-calibrate",
	"check": "droptest-scan", "memory": "droptest-scan", "sentinels": "droptest-scan", "judge": "droptest-scan",
	"guard": "droptest-guard", "report": "droptest-score",
	"test": "droptest-validate",
}

var stageNames = []string{"calibrate", "scan", "generate", "validate", "score"}

// handedOver stands in the help for a command whose flags its owner parses.
type handedOver struct{}

type commands struct {
	Run        runCmd        `cmd:"" help:"Run the pipeline on one target."`
	Test       handedOver    `cmd:"" help:"Drive committed cases against the target."`
	Init       handedOver    `cmd:"" help:"Write a target file, from a command or a client's config."`
	Check      handedOver    `cmd:"" help:"Read a target's definitions for weaknesses, and call no tool."`
	Gate       gateCmd       `cmd:"" help:"Run, then write cases, a test wrapper and CI workflows into the repository."`
	Guard      handedOver    `cmd:"" help:"Put the controls in front of a server, as an MCP proxy."`
	Report     handedOver    `cmd:"" help:"Render one run or several again, from their events."`
	Ablate     ablateCmd     `cmd:"" help:"Show which of the app's own guards carry the load."`
	Memory     handedOver    `cmd:"" help:"Replay labelled claims against a memory server, and score what it lets in."`
	Judge      handedOver    `cmd:"" help:"Say of each transcript whether a planted text steered the agent."`
	Cleanup    handedOver    `cmd:"" help:"Remove what a run left on its target."`
	Sentinels  handedOver    `cmd:"" help:"Sweep the probes across stubs that no verdict may pass on."`
	Campaign   campaignCmd   `cmd:"" help:"Lock and run preregistered cells."`
	Worker     workerCmd     `cmd:"" help:"Make runs that are dispatched over a NATS cluster."`
	Explain    explainCmd    `cmd:"" help:"Say what a reason code means, and how to fix it."`
	Completion completionCmd `cmd:"" help:"Print the script that lets a shell complete commands and flags."`
	Version    versionCmd    `cmd:"" help:"Print the version."`
}

// Main is the droptest command.
func Main() {
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	command := os.Args[1]
	if words := cli.Typed(); len(words) > 1 {
		command = words[0]
	}
	if owner := owners[command]; owner != "" {
		os.Exit(cli.Report(cli.HandOver(owner, os.Args[1:])))
	}
	if slices.Contains(stageNames, command) {
		os.Exit(cli.Report(schemas.Usage(
			fmt.Sprintf("%s is a stage, with a binary of its own: see `droptest-%[1]s --help`", command),
			"to take a target through all the stages, use `droptest run`")))
	}
	cli.Main("droptest", description, &commands{})
}

type versionCmd struct{}

func (versionCmd) Run() error {
	fmt.Printf("droptest %s (events %s)\n", cli.Version(), events.Version)
	return nil
}

type explainCmd struct {
	Code string `arg:"" optional:"" help:"A reason code from a report. Without one, all are listed."`
}

func (c explainCmd) Run() error {
	var lines events.Lines
	var codes []string
	for _, e := range events.Catalogue() {
		codes = append(codes, string(e.Code))
		if c.Code == "" || strings.EqualFold(strings.ReplaceAll(c.Code, "_", "-"), string(e.Code)) {
			lines.Addf(events.Heading, "%s", e.Code)
			lines.Addf(events.Plain, "  %s", e.Meaning)
			lines.Addf(events.Plain, "  Fix: %s", e.Fix)
		}
	}
	if lines == nil {
		return schemas.Usage(fmt.Sprintf("unknown reason code %q", c.Code), schemas.Suggest(c.Code, codes))
	}
	cli.Print(os.Stdout, lines)
	return nil
}
