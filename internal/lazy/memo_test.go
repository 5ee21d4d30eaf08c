package lazy

import (
	"strings"
	"testing"
)

func TestAMemoWorksOnceForEachKeyUntilItIsFull(t *testing.T) {
	var lengths Memo[int]
	worked := 0
	lengthOf := func(key string) int {
		return lengths.Of(key, func() int {
			worked++
			return len(key)
		})
	}
	if lengthOf("a") != 1 || lengthOf("bb") != 2 || lengthOf("a") != 1 || worked != 2 {
		t.Errorf("two keys were worked out %d times, or wrongly", worked)
	}
	lengthOf(strings.Repeat("c", memoBytes))
	lengthOf("d")
	if lengthOf("a") != 1 || worked != 5 {
		t.Errorf("a full memo kept its first key: %d were worked out", worked)
	}
}
