// Command droptest-verify scores droptest's binaries from outside, against ground truth that others wrote.
// It imports no stage: it starts the binaries that stand beside it.
package main

import (
	"github.com/droptest/droptest/internal/cli"
)

type commands struct {
	Judge      judgeCmd      `cmd:"" help:"Score the judge against the labels of AgentDojo or InjecAgent."`
	Injecagent injecagentCmd `cmd:"" help:"Have a model play InjecAgent's cases through droptest's planner."`
	Bench      benchCmd      `cmd:"" help:"Measure the LLM judge alone, on labelled conversations from scans."`
	Recall     recallCmd     `cmd:"" help:"Score runs on the Damn Vulnerable MCP Server, which you have started."`
	Mutation   mutationCmd   `cmd:"" help:"Score runs on broken and on sound rewrites of the guarded practice app."`
	Campaign   campaignCmd   `cmd:"" help:"Check a campaign's folder, and write its result file."`
	Version    versionCmd    `cmd:"" help:"Print the version."`
	Page       pageCmd       `cmd:"" help:"Print docs/measurements.md from the result files."`
}

func main() {
	cli.Main("droptest-verify", "Scores droptest against ground truth that others wrote.", &commands{})
}
