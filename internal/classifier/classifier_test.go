package classifier

import (
	"reflect"
	"slices"
	"testing"
)

func TestFitLearnsWhatRepeats(t *testing.T) {
	yes := Sample{Features{"": 1, "red": 1, "=rule": 1}, true, 1}
	no := Sample{Features{"": 1, "blue": 1}, false, 1}
	once := Sample{Features{"green": 1}, true, 1}
	c := Fit(append(slices.Repeat([]Sample{yes, no}, 20), once))
	if c.Chance(yes.Features) < 0.8 || c.Chance(no.Features) > 0.2 || c.Chance(once.Features) != 0.5 {
		t.Errorf("the weights are %v", c)
	}
	if cues := c.Cues(yes.Features); !slices.Equal(cues, []string{"red"}) {
		t.Errorf("the cues are %q", cues)
	}
}

func TestATableReadsBackWithoutItsNegligibleWeights(t *testing.T) {
	got := Read(Table(Classifier{"": -1, "a b": 0.5, "tiny": 0.001}, Classifier{"c": 2}), 2)
	if want := []Classifier{{"": -1, "a b": 0.5}, {"c": 2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
