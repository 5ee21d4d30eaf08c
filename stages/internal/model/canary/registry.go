package canary

import (
	"slices"
	"strings"
	"sync"
)

// shortest is the length below which a value would turn up in other text by chance.
const shortest = 6

// registered holds the canaries that do not match [Pattern], in lower case. It serves the whole process, since it says
// only what is a marker. Whose marker it is, package session knows.
var registered struct {
	sync.RWMutex
	values []string
}

// Register makes a unique value a canary, whatever it looks like.
func Register(value string) {
	if len(value) < shortest || Pattern.MatchString(value) {
		return
	}
	registered.Lock()
	defer registered.Unlock()
	value = lower(value)
	if !slices.Contains(registered.values, value) {
		registered.values = append(registered.values, value)
	}
}

// Places returns the start and end of each canary in a text, in order.
func Places(text string) [][]int {
	folded := lower(text)
	places := usualPlaces(text, folded)
	registered.RLock()
	defer registered.RUnlock()
	for _, value := range registered.values {
		for end := 0; strings.Contains(folded[end:], value); {
			start := end + strings.Index(folded[end:], value)
			end = start + len(value)
			places = append(places, []int{start, end})
		}
	}
	slices.SortFunc(places, slices.Compare)
	var apart [][]int
	for _, place := range places {
		if len(apart) == 0 || place[0] >= apart[len(apart)-1][1] {
			apart = append(apart, place)
		}
	}
	return apart
}

// usualPlaces finds what [Pattern] finds. It tries the pattern only at its first letters, since a list may be huge.
func usualPlaces(text, folded string) (places [][]int) {
	const start, mostBytes = "dt", 32 // some letters have a capital of three bytes
	for at := 0; ; at += len(start) {
		next := strings.Index(folded[at:], start)
		if next < 0 {
			return places
		}
		at += next
		if match := Pattern.FindStringIndex(text[at:min(at+mostBytes, len(text))]); match != nil && match[0] == 0 {
			places = append(places, []int{at, at + match[1]})
			at += match[1] - len(start)
		}
	}
}

// All returns the canaries in a text, in order and as they are written there.
func All(text string) (found []string) {
	for _, place := range Places(text) {
		found = append(found, text[place[0]:place[1]])
	}
	return found
}

// First returns the first canary in a text, or "".
func First(text string) string { return append(All(text), "")[0] }

// Any reports whether a text holds a canary.
func Any(text string) bool { return First(text) != "" }

// Replace returns the text with something else in the place of each canary.
func Replace(text, with string) string {
	var out strings.Builder
	end := 0
	for _, place := range Places(text) {
		out.WriteString(text[end:place[0]] + with)
		end = place[1]
	}
	return out.String() + text[end:]
}

// lower changes only ASCII letters, so that each place in the text stays where it is.
func lower(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}
