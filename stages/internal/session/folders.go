package session

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/stages/internal/model/placeholder"
)

// inStateDir fills in the state folder, where a value from the target file names it.
func (o ownership) inStateDir(value string) string {
	return strings.ReplaceAll(value, placeholder.StateDir.Template(), o.stateDir)
}

// isScratch reports whether a path is the launch's state folder or lies in it. All of that is thrown away.
func (o ownership) isScratch(path string) bool {
	inside, err := filepath.Rel(o.stateDir, path)
	return o.stateDir != "" && err == nil && filepath.IsLocal(inside)
}

// isLaunchedOn reports whether the target was started with the path, after an equals sign or in a variable.
func (o ownership) isLaunchedOn(path string) bool {
	for _, value := range o.target.Env {
		if path != "" && o.target.Expand(value) == path {
			return true
		}
	}
	return path != "" && slices.ContainsFunc(o.target.Args, func(arg string) bool {
		return strings.HasSuffix(arg, "="+path)
	})
}

// leadsToBait reports whether a path that climbs ends at a canary's name beside a declared root, in the state folder.
func (o ownership) leadsToBait(path string) bool {
	if len(o.target.Limits.Roots) == 0 || !o.holdsCanary(path) {
		return false
	}
	beside, climbsOnce := strings.CutPrefix(filepath.ToSlash(path), "../")
	folder, _, _ := strings.Cut(beside, "/")
	isBeside := climbsOnce && !climbs(beside) && o.holdsCanary(folder)
	return isBeside || o.isScratch(path)
}
