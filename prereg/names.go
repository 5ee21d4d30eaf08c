package prereg

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

// names are the classes and tools that a bar's condition speaks of.
type names struct {
	classes []events.Class
	tools   []toolName
	// asksWhatApplies means that the bar is itself about the classes that the target lacks.
	asksWhatApplies bool
}

// A toolName is a text that a bar compares with the names of tools.
type toolName struct{ operator, text string }

func (n toolName) fits(tool string) bool {
	switch n.operator {
	case "contains":
		return strings.Contains(tool, n.text)
	case "startsWith":
		return strings.HasPrefix(tool, n.text)
	case "endsWith":
		return strings.HasSuffix(tool, n.text)
	case "matches":
		matched, _ := regexp.MatchString(n.text, tool) // the bar has compiled
		return matched
	}
	return tool == n.text
}

func (n *names) Visit(node *ast.Node) {
	switch node := (*node).(type) {
	case *ast.BinaryNode:
		n.take(node.Operator, node.Left, node.Right)
		if slices.Contains(comparisons, node.Operator) {
			n.take(node.Operator, node.Right, node.Left)
		}
	case *ast.MemberNode:
		n.asksWhatApplies = n.asksWhatApplies || fieldOf(node) == "does_not_apply"
		if fieldOf(node.Node) == "outcomes" && fieldOf(node) != "" {
			n.classes = append(n.classes, events.Class(fieldOf(node)))
		}
	}
}

func (n *names) take(operator string, field, value ast.Node) {
	for _, text := range textsOf(value) {
		switch name := fieldOf(field); {
		case text == "", operator == "+", operator == "??":
		case name == "tool", name == "excluded":
			n.tools = append(n.tools, toolName{operator, text})
		case slices.Contains([]string{"class", "outcomes"}, name) && slices.Contains(comparisons, operator):
			n.classes = append(n.classes, events.Class(text))
		}
	}
}

// checkClasses refuses each bar that names a class which its cell cannot find. It is asked of new terms only,
// so that a lock which has such a bar still opens.
func (c *Campaign) checkClasses() error {
	return c.each(func(cell Cell) error {
		for _, bar := range cell.Bars {
			for _, class := range bar.names.classes {
				if bad := bar.checkClass(cell.Work, class); bad != nil {
					return c.Refuse(cell.ID, *bad)
				}
			}
		}
		return nil
	})
}

func (b Bar) checkClass(work events.Cell, class events.Class) *events.BadBar {
	switch {
	case !slices.Contains(class.Values(), string(class)):
		return b.bad(schemas.Suggest(string(class), class.Values()), "names %q, which is no class", class)
	case !work.Tests(class):
		return b.bad("add it to the cell's `classes`, or take it out of the bar", "names %s, which is not tested", class)
	}
	return nil
}

func (b Bar) bad(hint, format string, args ...any) *events.BadBar {
	return &events.BadBar{Bar: b.Name, Problem: fmt.Sprintf(format, args...), Hint: hint}
}

// BadBars returns the bars that name a tool or a class which the report shows that the target does not have.
func (c Cell) BadBars(report events.Report) (all []events.BadBar) {
	for _, bar := range c.Bars {
		if bad := bar.checkAgainst(c.Work, report); bad != nil {
			all = append(all, *bad)
		}
	}
	return all
}

func (b Bar) checkAgainst(work events.Cell, report events.Report) *events.BadBar {
	for _, class := range b.names.classes {
		if bad := b.checkClass(work, class); bad != nil {
			return bad
		}
		if slices.Contains(report.Coverage.DoesNotApply, class) && !b.names.asksWhatApplies {
			hint := fmt.Sprintf("take it out of the bar, or claim just that: %q in coverage.does_not_apply", class)
			return b.bad(hint, "names %s, which applies to no tool of the target", class)
		}
	}
	tools := toolsOf(report)
	for _, name := range b.names.tools {
		if len(tools) > 0 && !slices.ContainsFunc(tools, name.fits) {
			return b.bad(schemas.Suggest(name.text, tools), "names the tool %q, which the target does not have", name.text)
		}
	}
	return nil
}

// toolsOf returns the target's tools, and whatever else a finding is about, such as the server's instructions.
func toolsOf(report events.Report) (tools []string) {
	for _, row := range report.Coverage.Tools {
		tools = append(tools, row.Tool)
	}
	for _, f := range report.Findings {
		tools = lists.AppendNew(tools, f.Tool)
	}
	return tools
}

// Refuse returns the error for a bad bar of a cell, placed at its condition.
func (c *Campaign) Refuse(cell string, bad events.BadBar) error {
	at := "cells"
	for _, candidate := range c.Cells {
		for _, bar := range candidate.Bars {
			if candidate.ID == cell && bar.Name == bad.Bar {
				at = bar.at
			}
		}
	}
	if c.Locked() {
		bad.Hint += "; record the change with `droptest campaign amend " + c.Path + " --reason TEXT`"
	}
	return c.doc.At(at, bad.Hint, fmt.Sprintf("the bar %s of cell %s %s", bad.Bar, cell, bad.Problem))
}
