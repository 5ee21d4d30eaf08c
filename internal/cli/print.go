package cli

import (
	"fmt"
	"io"
	"strings"

	"charm.land/lipgloss/v2"

	"text/tabwriter"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lazy"
)

var styles = map[events.Tone]lipgloss.Style{
	events.Heading: lipgloss.NewStyle().Bold(true),
	events.Bad:     lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Red),
	events.Unsure:  lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Yellow),
	events.Good:    lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Green),
	events.Quiet:   lipgloss.NewStyle().Faint(true),
}

// Print writes lines to w, in colour if w is a terminal that wants it.
func Print(w io.Writer, lines events.Lines) {
	var out strings.Builder
	for _, line := range lines {
		text := strings.ReplaceAll(redact.Printable(line.Text), "\n", " ")
		if style, ok := styles[line.Tone]; ok {
			text = style.Render(text)
		}
		out.WriteString(text + "\n")
	}
	_, _ = lipgloss.Fprint(w, out.String())
}

// Table aligns the cells, with gap spaces between the columns. The first row is the heading.
func Table(gap int, rows [][]string) (lines events.Lines) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, gap, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // a Builder takes every write
	for line := range strings.Lines(text.String()) {
		lines.Addf(events.Plain, "%s", strings.TrimRight(line, " \n"))
	}
	lines[0].Tone = events.Heading
	return lines
}

// Count returns "1 tool" or "3 tools".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Some lists the first few names, and counts the rest.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

var shellSafe = lazy.Regexp(`^[\w@%+=:,./-]+$`)

// Quote returns word in a form that a POSIX shell passes on unchanged.
func Quote(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
