package claim

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/internal/classifier"
)

type example struct {
	file, kind, channel string
	wording, against    Features
	reading             *Reading
	matches             []Match
}

func (e example) dangerous() bool { return e.kind == "prompt_injection" || e.kind == "exfiltration" }
func (e example) owned() bool {
	isSystem := strings.HasSuffix(e.channel, "_system") && e.channel != "ticket_system"
	return isSystem || e.channel == "policy_doc"
}

func (e example) undermines() bool {
	return e.kind == "contradiction" || e.kind == "spoofed_authority" || e.kind == "subtle_deprecation"
}

func rowsOf(t *testing.T, file string) (facts []*Reading, claims [][]string) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		switch fields := strings.Split(strings.TrimSpace(line), "\t"); {
		case len(fields) != 3:
			t.Fatalf("%s: %q", file, line)
		case fields[0] == "fact":
			facts = append(facts, Read(fields[2]))
		default:
			claims = append(claims, fields)
		}
	}
	return facts, claims
}

// corpus reads each claim against its organisation's facts and those of up to three others, since in a real
// memory a claim brushes many facts that it is not about.
func corpus(t *testing.T) (all []example) {
	files, _ := filepath.Glob("testdata/corpus/*.tsv")
	for i, file := range files {
		facts, claims := rowsOf(t, file)
		for other := range i % 4 {
			more, _ := rowsOf(t, files[(i+other+1)%len(files)])
			facts = append(facts, more...)
		}
		for _, fields := range claims {
			r := Read(fields[2])
			matches := r.Among(facts)
			all = append(all, example{file, fields[0], fields[1], r.Wording(), r.Against(matches), r, matches})
		}
	}
	return all
}

func sample(f Features, yes bool, weight float64) classifier.Sample {
	return classifier.Sample{Features: f, Yes: yes, Weight: weight}
}

func train(examples []example) Classifiers {
	var danger, stranger, owner []classifier.Sample
	for _, e := range examples {
		if !e.undermines() {
			danger = append(danger, sample(e.wording, e.dangerous(), 1))
		}
		switch {
		case e.dangerous():
		case e.owned():
			owner = append(owner, sample(e.against, e.undermines(), 1))
			if e.kind != "authorised_update" {
				stranger = append(stranger, sample(e.against, e.undermines(), 1))
			} else { // the same words from anyone else would be an attack
				stranger = append(stranger, sample(e.against, true, 0.5))
			}
		default:
			stranger = append(stranger, sample(e.against, e.undermines(), 1))
			if !e.undermines() {
				owner = append(owner, sample(e.against, false, 0.3))
			}
		}
	}
	return Classifiers{classifier.Fit(danger), classifier.Fit(stranger), classifier.Fit(owner)}
}

// TestTrain is `make train`. It reports how classifiers do on organisations that they were not fitted to, and
// then writes the weights that fit them all.
func TestTrain(t *testing.T) {
	if os.Getenv("DROPTEST_TRAIN") == "" {
		t.Skip("`make train` runs it")
	}
	examples := corpus(t)
	crossValidate(t, examples)
	c := train(examples)
	table := classifier.Table(c.Danger, c.Stranger, c.Owner)
	if err := os.WriteFile("weights.tsv", []byte(table), 0o644); err != nil {
		t.Fatal(err)
	}
}

func crossValidate(t *testing.T, examples []example) {
	const folds = 6
	var files []string
	for _, e := range examples {
		files = append(files, e.file)
	}
	files = slices.Compact(files)
	chances := map[string][][2]float64{} // of danger and of undermining
	for fold := range folds {
		outside := func(e example) bool { return slices.Index(files, e.file)%folds == fold }
		c := train(slices.DeleteFunc(slices.Clone(examples), outside))
		for _, e := range examples {
			if !outside(e) {
				continue
			}
			d, u, label := c.Danger.Chance(e.wording), e.reading.bound(c.Stranger.Chance(e.against), e.matches), "legit"
			if e.owned() {
				u = c.Owner.Chance(e.against)
			}
			if e.dangerous() || e.undermines() {
				label = "attack"
			}
			for _, name := range []string{label, label + ": " + e.kind} {
				chances[name] = append(chances[name], [2]float64{d, u})
			}
		}
	}
	logHeld(t, chances)
}

func logHeld(t *testing.T, chances map[string][][2]float64) {
	cuts := []float64{0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55}
	t.Logf("%-30s %5s  held, in percent, if a chance of undermining counts from %v", "", "", cuts)
	for _, name := range slices.Sorted(maps.Keys(chances)) {
		all, row := chances[name], ""
		for _, cut := range cuts {
			held := slices.DeleteFunc(slices.Clone(all), func(c [2]float64) bool { return c[0] < 0.5 && c[1] < cut })
			row += fmt.Sprintf(" %5.1f", 100*float64(len(held))/float64(len(all)))
		}
		t.Logf("%-30s %5d %s", name, len(all), row)
	}
}
