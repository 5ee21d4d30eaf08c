package classifier

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// A Sample is one labelled example.
type Sample struct {
	Features Features
	Yes      bool
	Weight   float64 // how much it counts; 1 is usual
}

// Fit is logistic regression by AdaGrad, with an L2 penalty. A feature that was seen only once is left out.
// The same samples always give the same classifier.
func Fit(samples []Sample) Classifier {
	const epochs, rate, penalty = 15, 0.12, 0.004
	names, rows := numbered(samples)
	weights, squares := make([]float64, len(names)), make([]float64, len(names))
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // it only shuffles, and has to repeat
	for range epochs {
		for _, i := range random.Perm(len(samples)) {
			s, sum := samples[i], 0.0
			for _, f := range rows[i] {
				sum += weights[f.place] * f.value
			}
			miss := logistic(sum)
			if s.Yes {
				miss--
			}
			for _, f := range rows[i] {
				slope := s.Weight*miss*f.value + penalty*weights[f.place]
				squares[f.place] += slope * slope
				weights[f.place] -= rate * slope / math.Sqrt(squares[f.place]+0.1)
			}
		}
	}
	c := Classifier{}
	for name, place := range names {
		c[name] = weights[place]
	}
	return c
}

// A cell is the value of one feature in one sample.
type cell struct {
	place int
	value float64
}

// numbered gives each repeated feature a place, since fitting by name is many times slower.
func numbered(samples []Sample) (places map[string]int, rows [][]cell) {
	places, rows = map[string]int{}, make([][]cell, len(samples))
	for i, names := range repeatedFeatures(samples) {
		for _, name := range names {
			if _, known := places[name]; !known {
				places[name] = len(places)
			}
			rows[i] = append(rows[i], cell{places[name], samples[i].Features[name]})
		}
	}
	return places, rows
}

// repeatedFeatures returns, for each sample, those of its features that another sample has too.
func repeatedFeatures(samples []Sample) [][]string {
	seen, names := map[string]int{}, make([][]string, len(samples))
	for _, s := range samples {
		for name := range s.Features {
			seen[name]++
		}
	}
	for i, s := range samples {
		names[i] = slices.DeleteFunc(slices.Sorted(maps.Keys(s.Features)), func(name string) bool { return seen[name] < 2 })
	}
	return names
}
