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
	names := repeatedFeatures(samples)
	c, squares := Classifier{}, map[string]float64{}
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // it only shuffles, and has to repeat
	for range epochs {
		for _, i := range random.Perm(len(samples)) {
			s, sum := samples[i], 0.0
			for _, name := range names[i] {
				sum += c[name] * s.Features[name]
			}
			miss := logistic(sum)
			if s.Yes {
				miss--
			}
			for _, name := range names[i] {
				slope := s.Weight*miss*s.Features[name] + penalty*c[name]
				squares[name] += slope * slope
				c[name] -= rate * slope / math.Sqrt(squares[name]+0.1)
			}
		}
	}
	return c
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
