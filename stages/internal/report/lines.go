package report

import (
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lists"
)

const longestLine = 2000

// LinesToAdd returns the lines of a target file that get past the gaps, fit to be shown. YAML takes each key once,
// so the allow lists become one, and what several gaps put under one key goes under it together.
func LinesToAdd(gaps []events.Gap) (lines []string) {
	const allowKey = "allow: ["
	var allowed []string
	var blocks [][]string
	for _, gap := range gaps {
		for _, block := range blocksOf(strings.FieldsFunc(gap.Lines, func(r rune) bool { return r == '\n' })) {
			if names, isAllow := strings.CutPrefix(block[0], allowKey); isAllow {
				allowed = append(allowed, strings.Split(strings.TrimSuffix(names, "]"), ", ")...)
			} else {
				blocks = append(blocks, block)
			}
		}
	}
	if len(allowed) > 0 {
		slices.Sort(allowed)
		lines = append(lines, shown(allowKey+strings.Join(slices.Compact(allowed), ", ")+"]"))
	}
	for _, line := range merged(blocks) {
		lines = append(lines, shown(line))
	}
	return lines
}

// merged joins the blocks that have the same key, at every depth. An item of a list is kept whole.
func merged(blocks [][]string) (lines []string) {
	key := func(block []string) string {
		if isItem(block[0]) {
			return strings.Join(block, "\n")
		}
		return block[0]
	}
	for _, alike := range lists.GroupBy(blocks, key) {
		if first := alike[0]; isItem(first[0]) {
			lines = append(lines, first...)
			continue
		}
		var under [][]string
		for _, block := range alike {
			under = append(under, blocksOf(block[1:])...)
		}
		lines = append(append(lines, alike[0][0]), merged(under)...)
	}
	return lines
}

// blocksOf splits lines of YAML into their outermost keys or items, each with the lines under it.
func blocksOf(lines []string) (blocks [][]string) {
	for i, line := range lines {
		isItemOfKey := isItem(line) && !isItem(lines[0])
		continuesBlock := indentOf(line) > indentOf(lines[0]) || isItemOfKey
		if i > 0 && continuesBlock {
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], line)
		} else {
			blocks = append(blocks, []string{line})
		}
	}
	return blocks
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isItem(line string) bool { return strings.HasPrefix(line[indentOf(line):], "- ") }

// shown makes a line safe for a terminal, and keeps its indent.
func shown(line string) string {
	text := strings.TrimLeft(line, " ")
	return line[:len(line)-len(text)] + redact.Line(text, longestLine)
}

// LinesToAdd returns the lines of a target file that get past the group's gaps.
func (g GapGroup) LinesToAdd() []string { return LinesToAdd(g.Gaps) }
