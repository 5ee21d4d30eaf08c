//go:build bench

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas"
)

const (
	resultsFile = "verification/bench/results.json"
	page        = "docs/performance.md"
)

// A result is the figures of one part, which all come from one run of it.
type result struct {
	Part     string   `json:"part"`
	Date     string   `json:"date"`
	Revision string   `json:"revision"`
	Hardware string   `json:"hardware"`
	Load     float64  `json:"load"` // the machine's load average as the part began
	Seconds  float64  `json:"seconds,omitempty"`
	Figures  []figure `json:"figures"`
}

// A figure sets one measurement against another. With no aim it only informs, and is left off the page.
type figure struct {
	Name     string  `json:"name"`
	Unit     string  `json:"unit"`
	Measured float64 `json:"measured"`
	Against  float64 `json:"against"`
	Ratio    float64 `json:"ratio"`
	Aim      float64 `json:"aim,omitempty"` // the highest ratio that meets it
	Detail   string  `json:"detail,omitempty"`
}

func ratio(name, unit string, measured, against, aim float64) figure {
	return figure{Name: name, Unit: unit, Measured: measured, Against: against, Ratio: measured / against, Aim: aim}
}

// limit sets a measurement against the most that it should be.
func limit(name, unit string, measured, most float64) figure {
	return ratio(name, unit, measured, most, 1)
}

func (f figure) with(format string, args ...any) figure {
	f.Detail = fmt.Sprintf(format, args...)
	return f
}

func (f figure) row() string {
	aim, verdict := "", ""
	if f.Aim > 0 {
		aim, verdict = short(f.Aim), "met"
		if f.Ratio > f.Aim {
			verdict = "**missed**"
		}
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s |",
		f.Name, f.amount(f.Measured), f.amount(f.Against), short(f.Ratio), aim, verdict)
}

// amount writes a measurement with its unit. One that has none is a count, and keeps every digit.
func (f figure) amount(x float64) string {
	if f.Unit == "" {
		return strconv.FormatFloat(math.Round(10*x)/10, 'f', -1, 64)
	}
	return short(x) + " " + f.Unit
}

// short gives three significant digits, with no exponent.
func short(x float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// begin describes the machine and the build that a part is about to run on.
func begin(part string) (result, error) {
	cpus, cpuErr := os.ReadFile("/proc/cpuinfo")
	memory, memoryErr := os.ReadFile("/proc/meminfo")
	load, loadErr := os.ReadFile("/proc/loadavg")
	revision, gitErr := exec.Command("git", "rev-parse", "--short", "HEAD").Output()
	model := runtime.GOARCH
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpus); m != nil {
		model = string(m[1])
	}
	gigabytes := megabytes(string(memory), "MemTotal:") / 1000
	r := result{Part: part, Date: time.Now().UTC().Format(time.DateOnly), Revision: strings.TrimSpace(string(revision)),
		Hardware: fmt.Sprintf("%d cores of %s, %.0f GB, Linux", runtime.NumCPU(), model, gigabytes)}
	_, err := fmt.Sscan(string(load), &r.Load)
	return r, errors.Join(cpuErr, memoryErr, loadErr, gitErr, err)
}

func stored() (results []result, err error) {
	data, err := os.ReadFile(resultsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &results)
	return results, err
}

// store replaces one part's result, and keeps the others.
func store(r result) error {
	for _, f := range r.Figures {
		if f.Measured <= 0 || f.Against <= 0 {
			return fmt.Errorf("%s: a measurement is not above zero, so noise hid it; try on a quieter machine", f.Name)
		}
	}
	old, err := stored()
	if err != nil {
		return err
	}
	candidates := append([]result{r}, old...)
	var results []result
	for _, p := range parts {
		if i := slices.IndexFunc(candidates, func(r result) bool { return r.Part == p.name }); i >= 0 {
			results = append(results, candidates[i])
		}
	}
	return schemas.WriteJSON(resultsFile, results)
}

var markers = regexp.MustCompile(`(?s)(<!-- figures -->\n).*(<!-- /figures -->)`)

// writeTable puts the stored results between the page's markers.
func writeTable() error {
	results, err := stored()
	text, readErr := os.ReadFile(page)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	at := markers.FindSubmatchIndex(text)
	if at == nil {
		return fmt.Errorf("%s lacks the markers %s", page, markers)
	}
	return schemas.WriteFile(page, slices.Concat(text[:at[3]], []byte(table(results)), text[at[4]:]))
}

// table has the figures that have an aim, and then says on what they were measured.
func table(results []result) string {
	rows := "| Figure | Measured | Against | Ratio | Aim, at most | Result |\n|---|--:|--:|--:|--:|---|\n"
	var dates, revisions, hardware []string
	var load float64
	for _, r := range results {
		for _, f := range r.Figures {
			if f.Aim > 0 {
				rows += f.row() + "\n"
			}
		}
		dates, revisions, hardware = append(dates, r.Date), append(revisions, r.Revision), append(hardware, r.Hardware)
		load = max(load, r.Load)
	}
	each := func(values []string) string { return strings.Join(lists.Set(values), " and ") }
	const setting = "Measured on %s at revision %s, with %s.\nThe highest load average at the start of a part was %.1f."
	return fmt.Sprintf("\n%s\n"+setting+"\n\n", rows, each(dates), each(revisions), each(hardware), load)
}
