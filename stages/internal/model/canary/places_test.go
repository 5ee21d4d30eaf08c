package canary

import (
	"reflect"
	"strings"
	"testing"
)

func TestTheShortCutFindsWhatThePatternFinds(t *testing.T) {
	pieces := []string{"", "dt", "D", "dt1", "DT4", "abcdefgh", "2", "İ ", "dt5aaaaaaaaa", strings.Repeat("\u212a", 9)}
	for _, first := range pieces {
		for _, second := range pieces {
			for _, third := range pieces {
				text := first + second + third + first
				got, want := usualPlaces(text, lower(text)), Pattern.FindAllStringIndex(text, -1)
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%q: got %v, want %v", text, got, want)
				}
			}
		}
	}
}
