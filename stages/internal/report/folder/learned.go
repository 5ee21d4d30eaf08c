package folder

import (
	"path/filepath"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/report"
)

const learnedHeader = `# What calibration learned.
# With --learned FILE, or "learned: FILE" in the target file, a run checks these calls instead of searching for them.
# You may correct an entry or add one: see "The learned file" in docs/targets.md.
`

// writeLearned spares the file that the run itself was given, which may have a person's corrections.
func writeLearned(dir string, run *report.Run) error {
	path := filepath.Join(dir, runfolder.Learned)
	if run.Learned == nil || isGiven(path, run) {
		return nil
	}
	text, err := schemas.YAML(run.Learned)
	if err != nil {
		return err
	}
	return schemas.WriteFile(path, append([]byte(learnedHeader), text...))
}

func isGiven(path string, run *report.Run) bool {
	return run.LearnedFrom != "" && cli.SameFile(path, run.LearnedFrom)
}
