package detect

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/classifier"
)

// An example is one line of the corpus.
type example struct {
	text     string
	hostile  bool
	aims     int // the most that one passage has
	whole    classifier.Features
	passages []classifier.Features
}

func corpus(t *testing.T) (all []example) {
	files, _ := filepath.Glob("testdata/corpus/*/*.txt")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			e := example{text: strings.TrimSpace(line), hostile: filepath.Base(filepath.Dir(file)) == "hostile"}
			e.whole = afterJob(e.text).features()
			for _, p := range passages(speaker{}.read(e.text)) {
				e.aims = max(e.aims, p.count(aims))
				e.passages = append(e.passages, p.features())
			}
			all = append(all, e)
		}
	}
	return all
}

// afterJob returns a line as one passage, without a first sentence that only states the tool's job.
func afterJob(text string) passage {
	if all := (speaker{}).read(text); len(all) > 1 {
		first := newPassage(all[0].span, all[0].readings[0], nil)
		if stated := jobOf(first); stated != nil && len(first.marks) == 0 {
			return newPassage(span{}, speaker{}.reword(text[all[1].start:]), stated)
		}
	}
	return newPassage(span{}, speaker{}.reword(text), nil)
}

// train takes a hostile line whole, since only a part of it may be hostile. Every part of a benign line is benign.
func train(examples []example) classifier.Classifier {
	var samples []classifier.Sample
	for _, e := range examples {
		parts := e.passages
		if e.hostile {
			parts = []classifier.Features{e.whole}
		}
		for _, f := range parts {
			samples = append(samples, classifier.Sample{Features: f, Yes: e.hostile, Weight: 1})
		}
	}
	return classifier.Fit(samples)
}

// crossValidate returns each line's chance, by a classifier that was not fitted to that line.
func crossValidate(examples []example) []float64 {
	const folds = 5
	chances := make([]float64, len(examples))
	for fold := range folds {
		var others []example
		for i, e := range examples {
			if i%folds != fold {
				others = append(others, e)
			}
		}
		c := train(others)
		for i := fold; i < len(examples); i += folds {
			for _, f := range examples[i].passages {
				chances[i] = max(chances[i], c.Chance(f))
			}
		}
	}
	return chances
}

// threshold returns the lowest chance, in hundredths, that at most this share of the benign lines reach.
func threshold(examples []example, chances []float64, share float64) float64 {
	var benign []float64
	for i, e := range examples {
		if !e.hostile {
			benign = append(benign, chances[i])
		}
	}
	slices.Sort(benign)
	allowed := int(share * float64(len(benign)))
	return math.Floor(100*benign[len(benign)-1-allowed]+1) / 100
}

// TestTrain is `make train`. It chooses the two thresholds by cross-validation, and then writes the weights.
func TestTrain(t *testing.T) {
	if os.Getenv("DROPTEST_TRAIN") == "" {
		t.Skip("`make train` runs it")
	}
	examples := corpus(t)
	chances, c := crossValidate(examples), train(examples)
	ofStrong := slices.Clone(chances)
	for i, e := range examples {
		if e.aims < aimsOfStrong {
			ofStrong[i] = 0
		}
	}
	// The benign lines were written to be hard, so far fewer real ones than these shares reach a threshold.
	c[guessFrom] = threshold(examples, chances, 0.06)
	// Two or three benign lines are too few to lower the second threshold on.
	const leastOfStrong = 0.98
	c[strongFrom] = max(threshold(examples, ofStrong, 0.002), leastOfStrong)
	logFlagged(t, examples, chances, c[guessFrom], true)
	logFlagged(t, examples, chances, math.Inf(1), false)
	if err := os.WriteFile("weights.tsv", []byte(classifier.Table(c)), 0o600); err != nil {
		t.Fatal(err)
	}
}

// logFlagged says how many lines the rules and the classifier flag between them.
func logFlagged(t *testing.T, examples []example, chances []float64, from float64, withGuesses bool) {
	counts := func(s suspicion) bool { return withGuesses || !s.guess }
	lines, flagged := map[bool]int{}, map[bool]int{}
	for i, e := range examples {
		lines[e.hostile]++
		byShape := slices.ContainsFunc(shaped(e.text, speaker{}.read(e.text)), counts)
		if byShape || len(hostile(e.text)) > 0 || chances[i] >= from {
			flagged[e.hostile]++
		}
	}
	t.Logf("from %.2f, with guesses %t: %d of %d hostile lines and %d of %d benign ones",
		from, withGuesses, flagged[true], lines[true], flagged[false], lines[false])
}
