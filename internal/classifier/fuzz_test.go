package classifier

import (
	"math"
	"strings"
	"testing"
)

func FuzzATableGivesItsWeightsBack(f *testing.F) {
	f.Add("must=1 not", 0.029, -12.345)
	f.Add("", 1.0, 0.0)
	f.Fuzz(func(t *testing.T, name string, first, second float64) {
		isWeight := math.Abs(first) < 1e9 && math.Abs(second) < 1e9
		if !isWeight || strings.ContainsAny(name, "\t\n") { // names are made of words
			return
		}
		table := Table(Classifier{name: first}, Classifier{name: second})
		for _, text := range []string{table, strings.ReplaceAll(table, "\n", "\r\n")} {
			read := Read(text, 2)
			if math.Abs(read[0][name]-first) > negligible || math.Abs(read[1][name]-second) > negligible {
				t.Fatalf("%q is read as %v", text, read)
			}
		}
	})
}
