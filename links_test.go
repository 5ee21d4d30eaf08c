package droptest_test

import (
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced     = regexp.MustCompile("(?s)```.*?```")
	codeSpan   = regexp.MustCompile("`[^`\n]*`")
	link       = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^\p{L}\p{N} _-]`)
	notSource  = regexp.MustCompile(`^(\..*|bin|dist|node_modules)$`)
	pageInCode = regexp.MustCompile(`\bdocs/[a-z/-]+\.md(#[a-z-]+)?`)
)

// movedPages are the old addresses that programs have printed, or written into files.
var movedPages = []string{
	"docs/agents.md", "docs/firewall.md", "docs/judge.md",
	"docs/own-guards.md", "docs/sandbox.md", "docs/verification.md",
}

// filesOfTheTree lists the clone's files, less what is hidden, built or installed.
func filesOfTheTree(t *testing.T) (files []string) {
	t.Helper()
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && notSource.MatchString(entry.Name()) {
			return filepath.SkipDir
		}
		if entry.Type().IsRegular() {
			files = append(files, filepath.ToSlash(name))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// within reports whether name is that file or folder, or lies in it.
func within(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, folder+"/")
}

// filesOfTheArchive lists what `make dist` puts beside the binaries.
func filesOfTheArchive(t *testing.T) []string {
	t.Helper()
	out, err := exec.Command("make", "-s", "shipped").Output()
	if err != nil {
		t.Fatal(err)
	}
	shipped := strings.Fields(string(out))
	return slices.DeleteFunc(filesOfTheTree(t), func(name string) bool {
		return !slices.ContainsFunc(shipped, func(folder string) bool { return within(name, folder) })
	})
}

// anchorsOf returns the anchors that GitHub gives a page's headings.
func anchorsOf(text string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
		words := notInSlug.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// linksOf returns a page's relative links, as addresses from the root.
func linksOf(t *testing.T, name string) (addresses []string) {
	t.Helper()
	prose := codeSpan.ReplaceAllString(fenced.ReplaceAllString(page(t, name), ""), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		switch to := match[1]; {
		case strings.HasPrefix(to, "#"):
			addresses = append(addresses, name+to)
		case !strings.Contains(to, "://"):
			addresses = append(addresses, path.Join(path.Dir(name), to))
		}
	}
	return addresses
}

// leadsSomewhere reports whether the address is among the files, and has its anchor.
func leadsSomewhere(t *testing.T, address string, files []string) bool {
	t.Helper()
	to, anchor, hasAnchor := strings.Cut(address, "#")
	if !slices.ContainsFunc(files, func(name string) bool { return within(name, to) }) {
		return false
	}
	return !hasAnchor || slices.Contains(anchorsOf(page(t, to)), anchor)
}

func TestEachLinkWorksInACloneAndInAnArchive(t *testing.T) {
	t.Parallel()
	for where, files := range map[string][]string{"a clone": filesOfTheTree(t), "an archive": filesOfTheArchive(t)} {
		if !slices.Contains(files, "docs/start.md") {
			t.Errorf("%s has no manual", where)
		}
		for _, name := range files {
			if path.Ext(name) != ".md" || strings.Contains(name, "/testdata/") {
				continue
			}
			for _, address := range linksOf(t, name) {
				if !leadsSomewhere(t, address, files) {
					t.Errorf("in %s, %s links to %s, which is not there", where, name, address)
				}
			}
		}
	}
}

func TestEachPageIsInTheReadmeOrIsAnOldAddress(t *testing.T) {
	t.Parallel()
	listed := linksOf(t, "README.md")
	for _, name := range filesOfTheArchive(t) {
		isPage := within(name, "docs") && path.Ext(name) == ".md"
		if isPage && slices.Contains(listed, name) == slices.Contains(movedPages, name) {
			t.Errorf("%s must be listed in the README, or else be a moved page", name)
		}
	}
}

func TestOldAddressesStillLeadSomewhere(t *testing.T) {
	t.Parallel()
	for _, name := range movedPages {
		if linksOf(t, name) == nil {
			t.Errorf("%s does not say where its text went", name)
		}
	}
	// Learned files name this section by its title.
	if !slices.Contains(anchorsOf(page(t, "docs/targets.md")), "the-learned-file") {
		t.Error("docs/targets.md has no section on the learned file")
	}
}

func TestTheCodeNamesOnlyTodaysPages(t *testing.T) {
	t.Parallel()
	archive := filesOfTheArchive(t)
	for _, name := range filesOfTheTree(t) {
		isSource := name == "Makefile" || slices.Contains([]string{".go", ".tmpl", ".yaml", ".yml"}, path.Ext(name))
		if !isSource || name == "links_test.go" || strings.Contains(name, "/testdata/") {
			continue
		}
		for _, address := range pageInCode.FindAllString(page(t, name), -1) {
			if slices.Contains(movedPages, address) || !leadsSomewhere(t, address, archive) {
				t.Errorf("%s names %s, which has moved or gone", name, address)
			}
		}
	}
}
