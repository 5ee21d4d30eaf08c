package explore

import (
	"bufio"
	"debug/buildinfo"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas/target"
)

var languages = []struct {
	name     string
	signs    *lazy.Expression
	manifest string
}{
	{"python", lexicon.Pattern("languages/python"), "pyproject.toml"},
	{"typescript", lexicon.Pattern("languages/typescript"), "package.json"},
	{"go", lexicon.Pattern("languages/go"), "go.mod"},
}

// languageOf guesses what the server is written in, for the sketches in fix advice: from `framework`, then the
// program and its arguments, then the files beside the target file. It returns "" if nothing tells.
func languageOf(t *target.Target) string {
	clues := []string{t.Framework}
	if program, err := t.Program(); err == nil && t.Command != "" {
		clues = append(clues, natureOf(program), filepath.Base(t.Command)+" "+strings.Join(t.Args, " "))
	}
	for _, clue := range clues {
		for _, language := range languages {
			if language.signs.MatchString(clue) {
				return language.name
			}
		}
	}
	for _, language := range languages {
		if _, err := os.Stat(filepath.Join(t.Dir, language.manifest)); err == nil {
			return language.name
		}
	}
	return ""
}

// natureOf returns "go" for a Go program, and a script's first line.
func natureOf(path string) string {
	if _, err := buildinfo.ReadFile(path); err == nil {
		return "go"
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	if line, _, _ := bufio.NewReader(file).ReadLine(); strings.HasPrefix(string(line), "#!") {
		return string(line)
	}
	return ""
}

// sourceOf returns the file that stands for the target in its repository: the target file, or else the first
// argument that is a file there. Without a repository, the path is relative to the working directory.
func sourceOf(t *target.Target) string {
	for _, name := range slices.Concat([]string{t.Ref.File}, t.Args, []string{t.Command}) {
		path := target.Locate(name, t.Dir)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		near := cli.Near(path)
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
				near, _ = filepath.Rel(dir, path) // dir is above it
				break
			}
		}
		if filepath.IsAbs(near) {
			near = filepath.Base(near)
		}
		return filepath.ToSlash(near)
	}
	return ""
}
