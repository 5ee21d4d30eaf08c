// Package page writes docs/measurements.md from the committed result files.
//
// The words are in page.md.tmpl, and so are the figures that have no result file, each beside its method.
package page

import (
	"bytes"
	_ "embed" // for the template
	"fmt"
	"path/filepath"
	"text/template"
)

//go:embed page.md.tmpl
var text string

var layout = template.Must(template.New("page").Funcs(template.FuncMap{
	"agreement": agreementFigure, "strictF1": strictF1,
	"precision": precisionFigure, "bars": barsFigure, "runs": runsFigure, "unseen": unseenFigure,
	"challenge": challengeFigure, "code": code[string],
	"percent": func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
}).Parse(text))

// Render returns the page for a results folder.
func Render(dir string) ([]byte, error) {
	current, err := load(dir)
	if err != nil {
		return nil, err
	}
	var releases []release
	for _, name := range current.Earlier {
		earlier, err := load(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		releases = append(releases, earlier)
	}
	var out bytes.Buffer
	err = layout.Execute(&out, struct {
		release
		Trend trend
	}{current, trendOf(append(releases, current))})
	return out.Bytes(), err
}
