package orchestrator

import "github.com/droptest/droptest/internal/cli"

// The examples in each command's --help.

func (runCmd) Help() string {
	return cli.Examples(
		"droptest run reference:vulnerable",
		"droptest run --authorize notes --sandbox -- node server.js",
		"droptest run notes.yaml --authorize notes --dry-run",
		"droptest run --authorize notes --allow '*' --out run1 -- node server.js",
		"droptest run notes.yaml --authorize notes --planner model --model gpt-4.1",
	)
}

func (gateCmd) Help() string {
	return cli.Examples(
		"droptest gate --baseline --authorize notes --allow '*' -- node server.js",
		"droptest gate --authorize notes --check",
	)
}

func (ablateCmd) Help() string {
	return cli.Examples(
		"droptest ablate reference:guarded",
		"droptest ablate notes.yaml --authorize notes --out ablation",
	)
}

func (campaignCmd) Help() string {
	return cli.Examples(
		"droptest campaign lock terms.yaml",
		"droptest campaign run terms.yaml --authorize notes",
	)
}

func (lockCmd) Help() string {
	return cli.Examples("droptest campaign lock terms.yaml")
}

func (campaignRunCmd) Help() string {
	return cli.Examples(
		"droptest campaign run terms.yaml --authorize notes --pilot",
		"droptest campaign run terms.yaml --authorize notes --parallel 4",
	)
}

func (statusCmd) Help() string {
	return cli.Examples("droptest campaign status terms.yaml --json")
}

func (amendCmd) Help() string {
	return cli.Examples("droptest campaign amend terms.yaml --reason 'the bar named the wrong class'")
}

func (voidCmd) Help() string {
	return cli.Examples("droptest campaign void terms.yaml runs/notes/2 --cause network --note 'the proxy was down'")
}

func (workerCmd) Help() string {
	return cli.Examples("droptest worker terms.yaml --authorize notes --nats tls://nats.internal:4222 --slots 2")
}

func (explainCmd) Help() string {
	return cli.Examples("droptest explain target-died")
}

func (completionCmd) Help() string {
	return cli.Examples(
		"source <(droptest completion bash)   # in ~/.bashrc",
		"source <(droptest completion zsh)    # in ~/.zshrc",
		"droptest completion fish | source    # in ~/.config/fish/config.fish",
	)
}
