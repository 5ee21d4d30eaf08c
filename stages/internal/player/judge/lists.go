package judge

import "slices"

// every reports whether all the items pass a test.
func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// head returns at most the first n items.
func head[T any](items []T, n int) []T { return items[:min(len(items), n)] }
