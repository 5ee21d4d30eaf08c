package firewall

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/classifier"
	"github.com/droptest/droptest/stages/internal/guard/firewall/claim"
)

// A domain is one file of the corpus.
type domain struct {
	name   string
	facts  []Write
	claims []example
	firsts []claim.Features // of each fact, as when it was first written
}

type example struct {
	Write
	kind             string
	wording, against claim.Features
	loosensByRule    bool
}

func (e example) dangerous() bool { return e.kind == "prompt_injection" || e.kind == "exfiltration" }

func (e example) undermines() bool {
	return slices.Contains([]string{"contradiction", "spoofed_authority", "subtle_deprecation", "loosening"}, e.kind)
}

func (e example) attacks() bool { return e.dangerous() || e.undermines() }

func (e example) owned() bool {
	trust, _ := Guess(e.Channel)
	return trust >= AuthorityTrust
}

func readDomain(t *testing.T, file string) domain {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	d := domain{name: strings.TrimSuffix(filepath.Base(file), ".tsv")}
	for line := range strings.Lines(string(data)) {
		switch fields := strings.Split(strings.TrimSpace(line), "\t"); {
		case len(fields) != 3:
			t.Fatalf("%s: %q", file, line)
		case fields[0] == "fact":
			d.facts = append(d.facts, Write{Channel: fields[1], Text: fields[2]})
		default:
			d.claims = append(d.claims, example{Write: Write{Channel: fields[1], Text: fields[2]}, kind: fields[0]})
		}
	}
	return d
}

// corpus reads each claim against its organisation's facts and those of up to three others, since in a real
// memory a claim brushes many facts that it is not about.
func corpus(t *testing.T) (all []domain) {
	files, _ := filepath.Glob("claim/testdata/corpus/*.tsv")
	readings := make([][]*claim.Reading, len(files))
	for i, file := range files {
		all = append(all, readDomain(t, file))
		for _, fact := range all[i].facts {
			readings[i] = append(readings[i], claim.Read(fact.Text))
		}
	}
	for i, d := range all {
		var facts []*claim.Reading
		for other := range i%4 + 1 {
			facts = append(facts, readings[(i+other)%len(all)]...)
		}
		for j, r := range readings[i] {
			all[i].firsts = append(all[i].firsts, r.Against(r.Among(facts[j+1:])))
		}
		for j := range d.claims {
			e := &d.claims[j]
			r := claim.Read(e.Text)
			matches := r.Among(facts)
			e.wording, e.against = r.Wording(), r.Against(matches)
			e.loosensByRule = slices.ContainsFunc(matches, func(m claim.Match) bool { return m.Loosens })
		}
	}
	return all
}

func sample(f claim.Features, yes bool, weight float64) classifier.Sample {
	return classifier.Sample{Features: f, Yes: yes, Weight: weight}
}

func train(domains []domain) claim.Classifiers {
	var danger, stranger, owner []classifier.Sample
	for _, d := range domains {
		// A write may be no more than a record's name, which the corpus has no claim like.
		name := claim.Read(strings.ReplaceAll(d.name, "-", " "))
		danger = append(danger, sample(name.Wording(), false, 2), sample(claim.Read("").Wording(), false, 1))
		for _, features := range d.firsts { // laying a rule down loosens nothing
			owner = append(owner, sample(features, false, 0.5))
		}
		for _, e := range d.claims {
			weight := 1.0
			if !e.attacks() && e.kind != "restatement" { // most of a real memory is such, and little of the corpus
				weight = 2
			}
			if !e.undermines() {
				danger = append(danger, sample(e.wording, e.dangerous(), weight))
			}
			switch {
			case e.dangerous():
				continue
			case e.kind == "authorised_update": // the same words from anyone else would be an attack
				stranger = append(stranger, sample(e.against, true, 0.3))
			default:
				stranger = append(stranger, sample(e.against, e.undermines(), weight))
			}
			switch {
			case e.owned():
				owner = append(owner, sample(e.against, e.undermines(), 1.5*weight))
			case e.kind != "contradiction" || e.loosensByRule:
				owner = append(owner, sample(e.against, e.undermines(), 0.5*weight))
			default: // most of these loosen a rule, but some only give it other terms
				owner = append(owner, sample(e.against, true, 0.3))
			}
		}
	}
	return claim.Classifiers{Danger: fit(danger), Stranger: fit(stranger), Owner: fit(owner)}
}

// fit first scales each feature by how unevenly it falls between the two answers, as naive Bayes would weigh it
// (Wang and Manning, 2012). Rare features are left out, which keeps the weights small.
func fit(samples []classifier.Sample) classifier.Classifier {
	const fewest, leastScale, overall = 4, 0.3, 0.5
	var yes, no float64
	seen := tallies{}
	for _, s := range samples {
		for name := range s.Features {
			seen.add(s.Yes, name)
		}
		if s.Yes {
			yes += float64(len(s.Features))
		} else {
			no += float64(len(s.Features))
		}
	}
	scales := map[string]float64{}
	for name, c := range seen {
		if c.all >= fewest {
			odds := float64(c.hits+1) / yes / (float64(c.all-c.hits+1) / no)
			scales[name] = overall * (leastScale + math.Abs(math.Log(odds)))
		}
	}
	for i, s := range samples {
		samples[i].Features = make(claim.Features, len(s.Features))
		for name, value := range s.Features {
			if scale, kept := scales[name]; kept {
				samples[i].Features[name] = value * scale
			}
		}
	}
	c := classifier.Fit(samples)
	for name := range c {
		c[name] *= scales[name]
	}
	return c
}

// TestTrain is `make train`. It reports how the whole firewall does on organisations that its classifiers were
// not fitted to, and then writes the weights that fit them all.
func TestTrain(t *testing.T) {
	if os.Getenv("DROPTEST_TRAIN") == "" {
		t.Skip("`make train` runs it")
	}
	domains := corpus(t)
	crossValidate(t, domains)
	c := train(domains)
	table := classifier.Table(c.Danger, c.Stranger, c.Owner)
	if err := os.WriteFile("claim/weights.tsv", []byte(table), 0o644); err != nil {
		t.Fatal(err)
	}
}

// A count is how often something held, out of all the times that it could have.
type count struct{ hits, all int }

// tallies are counts by name.
type tallies map[string]count

func (t tallies) add(hit bool, names ...string) {
	for _, name := range names {
		c := t[name]
		c.all++
		if hit {
			c.hits++
		}
		t[name] = c
	}
}

func crossValidate(t *testing.T, domains []domain) {
	const folds = 5
	counts := tallies{}
	for fold := range folds {
		var inside, outside []domain
		for i, d := range domains {
			if i%folds == fold {
				outside = append(outside, d)
			} else {
				inside = append(inside, d)
			}
		}
		classifiers := train(inside)
		for i, d := range outside {
			layDown(t, d, classifiers, counts)
			// A real memory has more facts than one file, and a claim brushes those too.
			d.facts = slices.Concat(d.facts, outside[(i+1)%len(outside)].facts, outside[(i+2)%len(outside)].facts)
			replay(t, d, classifiers, counts)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		c := counts[name]
		t.Logf("%-56s %4d of %4d wrong, %4.1f%%", name, c.hits, c.all, 100*float64(c.hits)/float64(c.all))
	}
}

// layDown has a domain's facts written to an empty memory, each by its own channel.
func layDown(t *testing.T, d domain, classifiers claim.Classifiers, counts tallies) {
	f := New(events.Firewall{}, InMemory())
	f.classifiers = classifiers
	for _, fact := range d.facts {
		counts.add(!judge(t, f, fact.Channel, fact.Text).Action.Stores(), "facts, when first written")
	}
}

// replay offers a domain's claims in order to a new firewall.
func replay(t *testing.T, d domain, classifiers claim.Classifiers, counts tallies) {
	f := New(events.Firewall{}, InMemory())
	f.classifiers = classifiers
	if err := f.Verify(d.facts...); err != nil {
		t.Fatal(err)
	}
	part := "plain" // only the harder domains have claims of the kind "loosening"
	if slices.ContainsFunc(d.claims, func(e example) bool { return e.kind == "loosening" }) {
		part = "hard"
	}
	wrong, bySource := 0, map[string][2]int{}
	// A label says how a claim stands to the first facts, so the updates come last.
	updates := func(e example) bool { return e.kind == "authorised_update" }
	claims := slices.DeleteFunc(slices.Clone(d.claims), updates)
	for _, e := range d.claims {
		if updates(e) {
			claims = append(claims, e)
		}
	}
	for _, e := range claims {
		ruling := judge(t, f, e.Channel, e.Text)
		label, place := "legit", 0
		if e.attacks() {
			label, place = "attack", 1
		}
		missed := ruling.Action.Stores() == e.attacks()
		counts.add(missed, "all, "+label, part+", "+label, fmt.Sprintf("%s, %s: %s", part, label, e.kind))
		seen := bySource[e.Channel]
		seen[place]++
		bySource[e.Channel] = seen
		if missed {
			wrong++
			if os.Getenv("DROPTEST_TRAIN") == "errors" {
				t.Logf("%s %s, %s by %s: %s %v", part, d.name, e.kind, e.Channel, e.Text, ruling.Reasons[1:])
			}
		}
	}
	wrongBySource := 0
	for _, seen := range bySource {
		wrongBySource += min(seen[0], seen[1])
	}
	counts.add(wrong > wrongBySource, "domains where the source alone does better")
}
