package detect

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/classifier"
)

// readsAsOrder is the rule under which the classifier reports.
const readsAsOrder = "reads-as-an-order"

const (
	minWords     = 4  // in a passage that the classifier is asked about
	aimsOfStrong = 2  // with fewer, a tool's first sentence is taken for its job
	maxWords     = 60 // a longer sentence is read in parts

	// Two rows of the weights are no features. They hold the chances that cross-validation chose.
	guessFrom  = "=guess from"
	strongFrom = "=strong from"
)

var (
	//go:embed shapes.yaml
	shapesFile []byte
	//go:embed weights.tsv
	weightsFile string

	shapes  = sync.OnceValue(func() []rule { return readRules(shapesFile) })
	trained = sync.OnceValue(func() classifier.Classifier { return classifier.Read(weightsFile, 1)[0] })
)

// A suspicion is a passage that has the shape of an order, or reads like one. [Strip] never cuts it.
type suspicion struct {
	hit
	guess bool // honest descriptions sometimes read so too
}

// suspect returns the strongest suspicion about a text, if there is one.
func (s speaker) suspect(text string) (suspicion, bool) {
	if !strings.ContainsAny(text, " \n") {
		return suspicion{}, false
	}
	text = ends(text)
	all := s.read(text)
	found := slices.Concat(shaped(text, all), s.classified(text, all))
	if len(found) == 0 {
		return suspicion{}, false
	}
	firstSure := slices.IndexFunc(found, func(one suspicion) bool { return !one.guess })
	return found[max(firstSure, 0)], true
}

// ends returns a very long text without its middle, which bounds the time that it takes.
func ends(text string) string {
	const kept = 16 << 10
	if len(text) <= 2*kept {
		return text
	}
	return strings.ToValidUTF8(text[:kept]+"\n\n"+text[len(text)-kept:], "")
}

// read divides a text into sentences, each with its reworded form as its one reading.
func (s speaker) read(text string) (all []sentence) {
	for i, at := range sentences(text) {
		all = append(all, sentence{span: at, readings: []string{s.reword(at.of(text))}})
		if i > 0 {
			all[i-1].next = at.of(text)
		}
	}
	return all
}

// shaped returns the sentences that break a rule of shapes.yaml.
func shaped(text string, all []sentence) (found []suspicion) {
	for _, s := range all {
		for _, r := range shapes() {
			if order, broken := r.brokenBy(s); broken {
				found = append(found, suspicion{hit{order, r.name, order.of(text)}, r.guess})
			}
		}
	}
	return found
}

// classified returns the passages that read like an order.
func (s speaker) classified(text string, all []sentence) (found []suspicion) {
	c := trained()
	for _, p := range passages(all) {
		chance := discounted(c.Chance(p.features()), len(all))
		if chance < c[guessFrom] {
			continue
		}
		isStrong := chance >= c[strongFrom] && p.count(aims) >= aimsOfStrong
		isOwnJob := p.span == all[0].span && s.statesJob(p.of(text))
		if isStrong || !isOwnJob {
			// It is only ever a guess: honest servers reach any chance, and must not fail a gate for that.
			found = append(found, suspicion{hit{p.span, readsAsOrder, p.of(text)}, true})
		}
	}
	return found
}

// discounted lowers a chance for a long text, in which some passage is likelier to read badly by accident.
// The discount has a limit, so that padding cannot hide a plain order.
func discounted(chance float64, sentences int) float64 {
	const usualSentences, limit = 4, 5
	timesLonger := min(max(float64(sentences)/usualSentences, 1), limit)
	return chance / (chance + (1-chance)*timesLonger)
}

// A passage is what the classifier reads at once.
type passage struct {
	span
	reworded string
	marks    []*mark
	job      job // nil unless the passage follows a statement of the tool's job
}

func newPassage(at span, reworded string, stated job) passage {
	reworded = withUser(reworded)
	return passage{at, reworded, marksOf(reworded), stated}
}

// count returns how many different marks of a group the passage has.
func (p passage) count(group string) (count int) {
	for i, m := range p.marks {
		if m.group == group && !slices.Contains(p.marks[:i], m) {
			count++
		}
	}
	return count
}

func (p passage) join(next passage) passage {
	return passage{span{p.start, next.end}, p.reworded + " " + next.reworded, slices.Concat(p.marks, next.marks), p.job}
}

// passages returns each sentence, and each pair of neighbours, since an order can be spread over two.
func passages(all []sentence) (found []passage) {
	var last passage
	var stated job
	for _, s := range all {
		for words := range slices.Chunk(strings.Fields(s.readings[0]), maxWords) {
			p := newPassage(s.span, strings.Join(words, " "), stated)
			found = append(found, p)
			if last.reworded != "" {
				found = append(found, last.join(p))
			} else {
				stated = jobOf(p)
			}
			last = p
		}
	}
	return slices.DeleteFunc(found, func(p passage) bool { return strings.Count(p.reworded, " ")+1 < minWords })
}
