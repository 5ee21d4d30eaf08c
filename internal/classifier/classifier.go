// Package classifier is logistic regression over named features: how to fit one, store it and ask it.
// What the features of a text are is left to its users.
package classifier

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Features are what a classifier sees of a text, each with its value.
// A name that is empty, or holds one of the marks = § ^ #, stands for something other than the text's own words.
type Features map[string]float64

// A Classifier is the weight of each feature.
type Classifier map[string]float64

// Chance returns the probability of a yes.
func (c Classifier) Chance(f Features) float64 {
	sum := 0.0
	for _, name := range slices.Sorted(maps.Keys(f)) { // in one order, so that the sum is the same each time
		sum += c[name] * f[name]
	}
	return logistic(sum)
}

func logistic(sum float64) float64 { return 1 / (1 + math.Exp(-sum)) }

// Cues returns the words that did most towards a yes.
func (c Classifier) Cues(f Features) []string {
	noCue := func(name string) bool { return name == "" || strings.ContainsAny(name, "=§^#") || c[name] <= 0 }
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(f)), noCue)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(c[b]*f[b], c[a]*f[a]) })
	return names[:min(len(names), 3)]
}

// A weight nearer to zero than this is not stored.
const negligible = 0.03

// Table writes classifiers as tab-separated text, with a row for each feature and a column for each classifier.
func Table(columns ...Classifier) string {
	all := Classifier{}
	for _, c := range columns {
		maps.Copy(all, c)
	}
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		row := ""
		for _, c := range columns {
			row += "\t"
			if math.Abs(c[name]) >= negligible {
				row += fmt.Sprintf("%.2f", c[name])
			}
		}
		if strings.TrimSpace(row) != "" {
			table.WriteString(name + row + "\n")
		}
	}
	return table.String()
}

// Read returns the first n columns of a [Table].
func Read(table string, n int) []Classifier {
	columns := make([]Classifier, n)
	for i := range columns {
		columns[i] = Classifier{}
	}
	for line := range strings.Lines(table) {
		name, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		for _, c := range columns {
			var field string
			field, rest, _ = strings.Cut(rest, "\t")
			if weight, err := strconv.ParseFloat(field, 64); err == nil {
				c[name] = weight
			}
		}
	}
	return columns
}
