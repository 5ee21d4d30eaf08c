package target_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas/target"
)

const twoServers = `family: desk
allow: [board__add_*]
data: {shared: [board__add_card]}
servers:
  vault:
    command: vault-server
    disposable: true
    allow: ["*"]
    data: {private: [get_document]}
    control_env: {W4: {ASK: "off"}}
    limits: {tenant: {org: {own: a, other: b}}}
  board: {url: "http://127.0.0.1:1/mcp", scope: staging}
`

var column = regexp.MustCompile(`:(\d+):\d+`)

func setFile(t *testing.T, text string) string { return testkit.Save(t, "set.yaml", text) }

func TestEachServerKeepsItsOwnFields(t *testing.T) {
	set, err := target.Ref{File: setFile(t, twoServers)}.Open([]string{"vault", "staging"})
	if err != nil {
		t.Fatal(err)
	}
	vault, board := set.For("vault__get_document"), set.For("board__add_card")
	for what, holds := range map[string]bool{
		"a tool leads to its server":      vault.Family == "vault" && vault.For("board__add_card") == board,
		"only the vault is disposable":    vault.Disposable && !board.Disposable && !set.Disposable,
		"nor is it, beside the board":     !vault.With(board).Disposable,
		"a glob stays on its server":      slices.Equal(vault.Allow, []string{"vault__*"}),
		"a name beside servers is routed": slices.Equal(board.Allow, []string{"board__add_*"}),
		"the set knows who sees what":     set.Data.Private[0].Tool == "vault__get_document" && len(set.Data.Shared) == 1,
		"a guard has its server's name":   len(set.Guards()["vault__W4"].Off) == 1 && len(board.Guards()) == 0,
		"fixtures are a server's own":     vault.Fixtures["org"] == "a" && board.Fixtures == nil,
	} {
		if !holds {
			t.Errorf("untrue: %s", what)
		}
	}
	if again, err := board.Ref.Open([]string{"staging"}); err != nil || again.URL != board.URL {
		t.Errorf("a member's ref leads to %v, %v", again, err)
	}
}

func TestTheCommandLineGrantsToEveryServer(t *testing.T) {
	ref := target.Ref{File: setFile(t, twoServers), Disposable: true, HostApproves: true, Allow: []string{"vault__pay"}}
	set, err := ref.Load()
	if err != nil {
		t.Fatal(err)
	}
	board := set.Member("board")
	if !board.Disposable || !target.Match(board.HostApproves, "board__x") || slices.Contains(board.Allow, "vault__pay") {
		t.Errorf("the board got %+v", board.File)
	}
	ref.Allow = []string{"pay"}
	if _, err := ref.Load(); err == nil || !strings.Contains(err.Error(), "--allow pay does not start") {
		t.Errorf("a name without a server gave %v", err)
	}
}

func TestMistakesInASetHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"servers: {}":                                    "2: there are no servers",
		"servers:":                                       "there are no servers",
		"servers:\n  a__b: {command: x}":                 `3: "a__b" cannot name a server`,
		"servers:\n  a_: {command: x}":                   `3: "a_" cannot name a server`,
		"command: x\nservers: {a: {command: x}}":         "2: `command` cannot stand beside",
		"disposable: true\nservers: {a: {command: x}}":   "2: `disposable` cannot stand beside",
		"servers:\n  a: {}":                              "3: the file does not say how to reach",
		"servers:\n  a: {comand: x}":                     "3: ",
		"allow: [b__x]\nservers: {a: {command: x}}":      "b__x does not start with the name of a server",
		"servers:\n  a: {command: x}\n  c: {command: x}": `4: server "c" is not authorised`,
	} {
		_, err := target.Ref{File: setFile(t, "family: set\n"+text+"\n")}.Open([]string{"set", "a"})
		if err == nil || !strings.Contains(column.ReplaceAllString(err.Error(), "$1"), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}
