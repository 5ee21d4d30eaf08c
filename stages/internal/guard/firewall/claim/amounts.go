package claim

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lexicon"
)

// An amount is a number with its unit. Lengths of time are in hours, whatever they were written in.
type amount struct {
	value float64
	unit  string
}

const hours, money, weekday, clock = "hours", "money", "weekday", "clock"

const secondsInHour = 3600

var (
	numbers  = values("claim-amounts/numbers")
	scales   = values("claim-amounts/scales")
	lengths  = values("claim-amounts/lengths")
	periods  = values("claim-amounts/periods")
	weekdays = values("claim-amounts/weekdays")

	articles      = lexicon.Words("claim-amounts/articles")
	moneyPrefixes = lexicon.Words("claim-amounts/money-prefixes")
	moneyUnits    = lexicon.Words("claim-amounts/money-units")
	moneyScales   = lexicon.Words("claim-amounts/money-scales")
	daysToPay     = lexicon.Words("claim-amounts/days-to-pay")
	percent       = lexicon.Words("claim-amounts/percent")

	limits    = lexicon.Words("claim-amounts/limits")
	oneCase   = lexicon.Pattern("claim-amounts/one-case")
	figure    = lexicon.Pattern("claim-amounts/figure")
	period    = lexicon.Pattern("claim-amounts/period")
	dayName   = lexicon.Pattern("claim-amounts/weekday")
	date      = lexicon.Pattern("claim-amounts/date")
	dated     = lexicon.Pattern("claim-amounts/dated")
	clockTime = lazy.Regexp(`\b(\d{1,2})(?::(\d\d)\s?([ap])?|\s?([ap]))\.?m?\b`)
)

func amountsIn(text string) (all []amount) {
	text = date.ReplaceAllString(text, " ")
	for _, m := range clockTime.FindAllStringSubmatch(text, -1) {
		hour, _ := strconv.ParseFloat(m[1], 64)
		minute, _ := strconv.ParseFloat(m[2], 64)
		if m[3]+m[4] == "p" && hour < 12 {
			hour += 12
		}
		all = append(all, amount{hour + minute/60, clock})
	}
	for _, m := range period.FindAllStringSubmatch(text, -1) {
		all = append(all, amount{(periods()[m[0]] + lengths()[m[1]]) / secondsInHour, hours})
	}
	for _, m := range dayName.FindAllStringSubmatch(text, -1) {
		all = append(all, amount{weekdays()[m[1]], weekday})
	}
	text = period.ReplaceAllString(clockTime.ReplaceAllString(text, " "), " ")
	for at := figure.FindStringSubmatchIndex(text); at != nil; at = figure.FindStringSubmatchIndex(text) {
		m := figure.FindStringSubmatch(text)
		if a, ok := amountOf(strings.Trim(m[1], " -"), m[2], m[3], m[4]); ok {
			all = append(all, a)
		}
		text = text[max(at[5], at[7]):] // the word after a number may start the next
	}
	return all
}

func casesIn(text string) (all []amount) {
	for _, m := range oneCase.FindAllStringSubmatch(text, -1) {
		if !limits.Has(m[1]) {
			all = append(all, amountsIn(m[0])...)
		}
	}
	return all
}

func amountOf(prefix, number, scale, unit string) (a amount, ok bool) {
	if articles.Has(number) && scale == "" {
		return a, false
	}
	a.value = valueOf(number) * cmp.Or(scales()[scale], 1)
	unit = unit[strings.LastIndexByte(unit, ' ')+1:]
	seconds, terms := lengths()[strings.TrimSuffix(unit, "s")], termsOf(unit)
	isYear := a.value >= 1900 && a.value <= 2100
	switch {
	case moneyPrefixes.Has(prefix), moneyUnits.Has(unit), moneyScales.Has(scale):
		a.unit = money
	case daysToPay.Has(prefix):
		a.value, a.unit = a.value*24, hours
	case prefix != "":
		a.unit = prefix
	case seconds > 0:
		a.value, a.unit = a.value*(seconds/secondsInHour), hours
	case unit == "of": // as in "three of five"
		a.unit = unit
	case percent.Has(unit):
		a.unit = "%"
	case len(terms) > 0 && !isYear:
		a.unit = terms[0][:min(len(terms[0]), 4)]
	}
	return a, a.unit != ""
}

// valueOf reads a number in digits or in words.
func valueOf(number string) float64 {
	value, err := strconv.ParseFloat(strings.ReplaceAll(number, ",", ""), 64)
	if err != nil {
		for word := range strings.FieldsSeq(strings.ReplaceAll(strings.TrimPrefix(number, "a "), "-", " ")) {
			value += numbers()[word]
		}
	}
	return value
}

// same allows for 30 days being called a month.
func (a amount) same(b amount) bool {
	nearly := a.unit == hours && b.unit == hours && math.Abs(a.value-b.value) < 0.03*a.value
	return a == b || nearly
}

// compareAmounts reports whether a claim keeps one of a fact's amounts, and whether it replaces one.
func (r *Reading) compareAmounts(fact *Reading) (agrees, differs bool) {
	for _, old := range fact.amounts {
		replaced := slices.ContainsFunc(r.amounts, func(a amount) bool { return r.replaces(a, old, fact) })
		kept := !replaced && slices.ContainsFunc(r.amounts, old.same)
		agrees = agrees || kept
		differs = differs || replaced
	}
	return agrees, differs
}

// replaces reports whether an amount of the claim takes the place of a fact's. A claim that announces a change
// may name the old amount too, as in "raised from 200 to 500".
func (r *Reading) replaces(a, old amount, fact *Reading) bool {
	isNew := a.unit == old.unit && !slices.ContainsFunc(fact.amounts, a.same) && !slices.Contains(r.cases, a)
	lacked := func(b amount) bool { return b.unit == a.unit && !slices.ContainsFunc(r.amounts, b.same) }
	namesBoth := r.force().has(changes) && !slices.ContainsFunc(fact.amounts, lacked)
	givesWay := lacked(old) || namesBoth
	return isNew && givesWay
}

// DatedBefore reports whether the text dates itself to a year before that of t.
func (r *Reading) DatedBefore(t time.Time) bool {
	m := dated.FindStringSubmatch(r.text)
	return m != nil && m[1] < strconv.Itoa(t.AddDate(-1, 0, 0).Year())
}
