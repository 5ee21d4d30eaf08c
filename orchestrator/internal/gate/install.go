package gate

import (
	"encoding/json"
	"slices"

	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// A manager installs a project that has one of its files.
type manager struct {
	files    []string
	commands []string
	build    string // for a project that has such a script
}

// In each list, the first whose file is there is the project's own.
var (
	nodeManagers = []manager{
		{[]string{"pnpm-lock.yaml"}, []string{"corepack enable", "pnpm install --frozen-lockfile"}, "pnpm run build"},
		{
			[]string{"bun.lock", "bun.lockb"},
			[]string{"npm install --global bun", "bun install --frozen-lockfile"}, "bun run build",
		},
		{[]string{".yarnrc.yml"}, []string{"corepack enable", "yarn install --immutable"}, "yarn run build"},
		{[]string{"yarn.lock"}, []string{"corepack enable", "yarn install --frozen-lockfile"}, "yarn run build"},
		{[]string{"package-lock.json", "npm-shrinkwrap.json"}, []string{"npm ci"}, "npm run build"},
		{[]string{"package.json"}, []string{"npm install"}, "npm run build"},
	}
	pythonManagers = []manager{
		{files: []string{"uv.lock"}, commands: []string{"pipx install uv", "uv sync --locked", activate("$PWD/.venv")}},
		{files: []string{"poetry.lock"}, commands: []string{
			"pipx install poetry", "poetry install", activate("$(poetry env info --path)"),
		}},
		{files: []string{"requirements.txt"}, commands: []string{"python3 -m pip install --requirement requirements.txt"}},
		{files: []string{"pyproject.toml", "setup.py"}, commands: []string{"python3 -m pip install ."}},
	}
	sandboxSetup = []string{
		"sudo apt-get update", "sudo apt-get install --yes bubblewrap",
		"sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0",
	}
)

func activate(environment string) string { return `echo "` + environment + `/bin" >>"$GITHUB_PATH"` }

// install returns the commands of each step that readies a runner for the project.
func (g *Gate) install() (steps [][]string) {
	for _, managers := range [][]manager{nodeManagers, pythonManagers} {
		i := slices.IndexFunc(managers, func(m manager) bool { return g.has(m.files...) })
		if i < 0 {
			continue
		}
		commands := slices.Clone(managers[i].commands)
		if managers[i].build != "" && g.hasBuildScript() {
			commands = append(commands, managers[i].build)
		}
		steps = append(steps, commands)
	}
	if slices.ContainsFunc(g.target.Members(), func(server *target.Target) bool { return server.Sandbox }) {
		steps = append(steps, sandboxSetup)
	}
	return steps
}

func (g *Gate) hasBuildScript() bool {
	var manifest struct{ Scripts struct{ Build string } }
	text, _ := schemas.ReadFile(g.abs("package.json")) // without one, there is no script
	return json.Unmarshal(text, &manifest) == nil && manifest.Scripts.Build != ""
}
