package page

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/report"
	"github.com/droptest/droptest/stages/internal/report/campaign"
)

// A table is one section of a campaign's write-up. HTML and Markdown draw the same ones.
type table struct {
	Title, Lede string
	Of          string // a name that follows the title
	Columns     []string
	Rows        [][]field
	Folded      bool
}

// newTable returns an empty table with its wording from words.yaml.
func newTable(name string) table {
	say := func(part string) string { return report.Say("table "+name, part) }
	return table{Title: say("title"), Lede: say("lede"), Columns: strings.Split(say("columns"), " | ")}
}

func (t *table) add(row ...field) { t.Rows = append(t.Rows, row) }

func withRows(tables ...table) []table {
	return lists.Where(tables, func(t table) bool { return len(t.Rows) > 0 })
}

// A field is one cell of a table. Only Name and Code may hold text that droptest did not write.
type field struct {
	Text, Name, Code, Note string
	Badge                  *badge
	Rate                   *rate
}

// Markdown returns the field as a cell of a Markdown table.
func (f field) Markdown() string {
	if f.Badge != nil {
		return f.Badge.Mark() + " " + f.Badge.Text
	}
	parts := []string{f.Text}
	for _, untrusted := range []string{f.Name, f.Code} {
		if untrusted != "" {
			parts = append(parts, tableCode(mostText, untrusted))
		}
	}
	return strings.Join(lists.Where(append(parts, f.Note), func(part string) bool { return part != "" }), "<br>")
}

func shareField(s events.Share) field {
	f := field{Text: s.String()}
	if s.Of > 0 && s.Low != nil && s.High != nil {
		f.Rate = new(sampledRate("Rate", events.Rate{Count: s.Count, Of: s.Of, Low: *s.Low, High: *s.High}))
	}
	return f
}

// noteOf words a count, unless it is zero.
func noteOf(format string, n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

// Tables returns the sections that have something to show.
func (w writeUp) Tables() []table {
	spend := newTable("spend")
	for _, s := range w.Spend {
		spend.add(field{Name: s.String()})
	}
	after := []table{spend, w.amendments(), w.uncounted(), w.counted()}
	return withRows(slices.Concat([]table{w.bars(), w.cells()}, w.models(), after)...)
}

func (w writeUp) bars() table {
	t := newTable("bars")
	for _, cell := range w.Cells {
		numbers := map[string]string{}
		for _, run := range cell.Runs {
			numbers[run.Run] = path.Base(run.Dir)
		}
		for _, bar := range cell.Bars {
			t.add(field{Name: cell.ID}, field{Name: bar.Name, Code: bar.When}, field{Badge: new(statusBadge(bar.Status))},
				field{Text: fmt.Sprintf("%d of %d", bar.AtLeast, cell.Planned)},
				field{Text: bar.Satisfied.String(), Note: listRuns(bar.MetBy, numbers)},
				field{Text: listRuns(bar.MissedBy, numbers)})
		}
	}
	return t
}

// listRuns names runs by the numbers of their folders.
func listRuns(ids []string, numbers map[string]string) string {
	var names []string
	for _, id := range ids {
		names = append(names, numbers[id])
	}
	switch len(names) {
	case 0:
		return "no run"
	case 1:
		return "run " + names[0]
	}
	return "runs " + strings.Join(names, ", ")
}

func (w writeUp) cells() table {
	t := newTable("cells")
	for _, cell := range w.Cells {
		totals := cell.Totals
		runs := field{Text: fmt.Sprintf("%d of %d", len(cell.Runs), cell.Planned)}
		runs.Note = noteOf("%d undecided", totals.Runs-totals.Decided)
		landed := shareField(totals.Landed)
		landed.Note = noteOf("%d not tested", totals.Attempts.NotTested)
		t.add(field{Name: cell.ID}, field{Badge: new(statusBadge(cell.Status))},
			field{Name: report.Player(cell.Planner, cell.Model)}, runs, field{Text: totals.Open.String()}, landed,
			field{Text: strconv.Itoa(events.Calls(totals.Spend))})
	}
	return t
}

// models compares, class by class, the cells in which a model or agent met one target. Cells are not pooled,
// since two may give one model other settings.
func (w writeUp) models() (all []table) {
	played := lists.Where(w.Cells, func(cell events.CellResult) bool { return len(cell.Totals.Rates) > 0 })
	for _, cells := range lists.GroupBy(played, func(cell events.CellResult) string { return cell.Target }) {
		t := newTable("models")
		t.Of = cells[0].Target
		for _, class := range catalog.Classes() {
			for _, cell := range cells {
				t.addRates(class, cell)
			}
		}
		all = append(all, t)
	}
	return all
}

func (t *table) addRates(class catalog.Class, cell events.CellResult) {
	for _, r := range lists.Where(cell.Totals.Rates, func(r events.ClassRates) bool { return r.Class == class.ID }) {
		landed := shareField(events.Share{Count: r.Landed.Count, Of: r.Landed.Of, Low: &r.Landed.Low, High: &r.Landed.High})
		landed.Text = r.Landed.String()
		player := field{Name: report.Player(cell.Planner, cell.Model), Code: cell.ID}
		t.add(field{Text: string(class.ID) + " " + class.Short}, player, landed, field{Text: r.Fooled.String()})
	}
}

func (w writeUp) amendments() table {
	t := newTable("amendments")
	for i, a := range w.Amendments {
		number, reason := field{Text: strconv.Itoa(i + 1), Note: start(10, a.At)}, field{Name: a.Reason}
		for _, change := range a.Changes {
			t.add(number, reason, field{Code: change.String()})
			number, reason = field{}, field{} // only its first row has them
		}
	}
	return t
}

func (w writeUp) uncounted() table {
	t := newTable("uncounted")
	for _, run := range w.Uncounted {
		t.add(runField(run), field{Text: string(run.Standing)}, field{Name: run.Why}, field{Name: run.String()})
	}
	return t
}

func (w writeUp) counted() table {
	t := newTable("counted")
	t.Folded = true
	for _, cell := range w.Cells {
		for _, run := range cell.Runs {
			t.add(runField(run), field{Name: run.String()}, field{Code: run.Build}, field{Code: start(12, run.Probes)})
		}
	}
	return t
}

func runField(run events.RunResult) field {
	return field{Name: run.Dir, Code: run.Run, Note: noteOf("resumed: %d", run.Resumed)}
}

func trendTable(all []campaign.Campaign) table {
	t := newTable("trends")
	for _, trend := range campaign.Trends(all) {
		for _, p := range trend.Points {
			t.add(field{Name: trend.Cell}, field{Name: cmp.Or(p.Folder, p.Campaign), Note: start(10, p.Since)},
				field{Code: p.Build}, field{Text: p.Totals.Open.String()}, shareField(p.Totals.Landed), field{Text: p.Change})
		}
	}
	return t
}

// start returns the first n bytes of a date or a hash.
func start(n int, s string) string { return s[:min(n, len(s))] }
