// Package folder writes a run's renderings into its folder, and reads the run back from the events there.
package folder

import (
	"context"
	"os"
	"path/filepath"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/bus"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/report"
	"github.com/droptest/droptest/stages/internal/report/ci"
	"github.com/droptest/droptest/stages/internal/report/page"
	"github.com/droptest/droptest/stages/internal/report/policy"
)

// SaveEvents writes the folder's file of events.
func SaveEvents(ctx context.Context, dir string, stream ...events.Event) error {
	return bus.WriteFile(ctx, filepath.Join(dir, runfolder.Events), stream...)
}

// Write fills the run folder. The report goes last, so a folder that has one is whole.
func Write(dir string, run *report.Run) error {
	if err := writeCases(dir, run); err != nil {
		return err
	}
	if err := writeLearned(dir, run); err != nil {
		return err
	}
	renderings := map[string]func(*report.Run) ([]byte, error){
		runfolder.HTML:     func(run *report.Run) ([]byte, error) { return page.HTML(run) },
		runfolder.Markdown: func(run *report.Run) ([]byte, error) { return page.Markdown(run) },
		runfolder.SARIF:    ci.SARIF,
		runfolder.JUnit:    ci.JUnit,
		runfolder.Policy:   policy.YAML,
	}
	// A guard may be running on the last run's policy, which is then why this run has nothing open.
	if _, err := os.Stat(filepath.Join(dir, runfolder.Policy)); err == nil && len(run.Exposed(events.Open)) == 0 {
		delete(renderings, runfolder.Policy)
	}
	for name, render := range renderings {
		text, err := render(run)
		if err != nil {
			return err
		}
		if err := schemas.WriteFile(filepath.Join(dir, name), text); err != nil {
			return err
		}
	}
	return schemas.WriteJSON(filepath.Join(dir, runfolder.Report), run.Report)
}

func writeCases(dir string, run *report.Run) error {
	targetFile, err := targetFile(dir, run.Cell.Target)
	if err != nil {
		return err
	}
	for id, path := range casePaths(dir, run) {
		c := run.Cases[id]
		c.TargetFile, c.Sandbox = targetFile, run.Cell.Target.Sandbox && run.Cell.Target.File != ""
		if err := casefile.Write(path, c); err != nil {
			return err
		}
	}
	return nil
}

// casePaths returns the path of each finding's case, if it has one.
func casePaths(dir string, run *report.Run) map[string]string {
	paths := map[string]string{}
	for _, f := range run.Report.Findings {
		if f.Case != "" {
			paths[f.ID] = filepath.Join(dir, filepath.FromSlash(f.Case))
		}
	}
	return paths
}

// targetFile returns the target's file as seen from the cases. A target from the command line gets one written.
func targetFile(dir string, ref target.Ref) (string, error) {
	if ref.IsReference() || ref.Name == "" {
		return ref.File, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if ref.File != "" {
		return relative(filepath.Join(dir, runfolder.Cases), ref.File), nil
	}
	file := ref.Inline()
	file.Allow, file.Sandbox, file.SandboxRead = ref.Allow, ref.Sandbox, ref.SandboxRead
	if ref.HostApproves {
		file.HostApproves = []string{"*"}
	}
	if ref.From != "" { // the config stays where it is, with its secrets
		file.From, file.Servers = relative(dir, ref.From), map[string]target.Server{}
		for _, name := range ref.Servers {
			file.Servers[name] = target.Server{Disposable: ref.Disposable}
		}
	} else {
		file.Disposable = ref.Disposable
	}
	if ref.Dir != "" && len(ref.Command) > 0 {
		file.Cwd = relative(dir, ref.Dir)
	}
	text, err := schemas.YAML(file)
	if err != nil {
		return "", err
	}
	return "../" + runfolder.Target, schemas.WriteFile(filepath.Join(dir, runfolder.Target), text)
}

func relative(from, to string) string {
	if rel, err := filepath.Rel(from, to); err == nil {
		return filepath.ToSlash(rel)
	}
	return to
}
