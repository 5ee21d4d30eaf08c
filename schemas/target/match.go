package target

import (
	"path/filepath"
	"slices"
	"strings"
)

// Match reports whether name fits one of the globs, in which * stands for any text and ? for one character.
func Match(globs []string, name string) bool {
	// Tool names may hold slashes and brackets, which path globs would treat specially.
	plain := strings.NewReplacer("/", "\x01", `\`, "\x02", "[", "\x03")
	return slices.ContainsFunc(globs, func(glob string) bool {
		ok, _ := filepath.Match(plain.Replace(glob), plain.Replace(name)) // without brackets, every pattern is valid
		return ok
	})
}

// IsGlob reports whether a name stands for more than itself.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?") }
