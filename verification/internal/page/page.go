// Package page writes docs/measurements.md from the committed result files.
//
// Every figure on the page comes from one of them. The words around the figures are in page.md.tmpl.
package page

import (
	"bytes"
	_ "embed" // for the template
	"fmt"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/verification/internal/agreement"
)

//go:embed page.md.tmpl
var text string

var layout = template.Must(template.New("page").Funcs(template.FuncMap{
	"list": join[string], "classes": join[events.Class], "reasons": join[events.Reason],
	"agreement": agreementFigure, "precision": precisionFigure, "bars": barsFigure, "runs": runsFigure,
	"scoreRow": func(name string, s agreement.Score) string {
		return fmt.Sprintf("| %s | %d | %d | %d | %d | %d | %s | %s | %.3f | %.3f |",
			name, s.TP, s.FP, s.FN, s.TN, s.Abstained,
			share(s.Precision, s.PrecisionInterval), share(s.Recall, s.RecallInterval), s.F1, s.AlwaysLandedF1)
	},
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

func join[T ~string](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
	}
	return strings.Join(words, ", ")
}

func share(value float64, interval [2]float64) string {
	return fmt.Sprintf("%.3f (%.2f to %.2f)", value, interval[0], interval[1])
}
