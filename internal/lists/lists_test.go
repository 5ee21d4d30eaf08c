package lists

import (
	"fmt"
	"slices"
	"testing"
)

func TestEachOperationLeavesItsInputAlone(t *testing.T) {
	given := []int{3, 2, 3, 1, 4}
	numbers := slices.Clone(given)
	isEven := func(n int) bool { return n%2 == 0 }
	for want, got := range map[string]any{
		"[2 4]":           Where(numbers, isEven),
		"[[3 3 1] [2 4]]": GroupBy(numbers, isEven),
		"[1 2 3 4]":       Set(numbers),
		"[4 3 2 1]":       AppendNew([]int{4}, numbers...),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	if !slices.Equal(numbers, given) {
		t.Errorf("the input has become %v", numbers)
	}
}
