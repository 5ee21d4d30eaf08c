// Package page renders runs and campaigns for people: as one self-contained HTML file, and as Markdown.
//
// Both are templates in assets/ over one view, so they make the same claims. The same runs always give the same bytes.
// Any text in a run may come from the target, and none of it becomes markup.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/stages/internal/report"
	"github.com/droptest/droptest/stages/internal/report/campaign"
)

var (
	//go:embed assets/*.html assets/*.tmpl
	assets embed.FS
	//go:embed assets/style.css
	styleFile string
)

// funcs are those of both kinds of template.
var funcs = template.FuncMap{
	"badge": badgeOf, "say": report.Say, "count": cli.Count, "upper": report.UpperFirst, "lower": report.LowerFirst,
	"json": arguments, "clip": clip, "spans": spans, "code": code, "cell": tableCode, "prose": prose,
	"join": strings.Join, "trim": strings.Trim, "failedLegs": report.FailedLegs, "values": report.DescribeValues,
	"x": func(percent float64) string { return fmt.Sprintf("%.1f%%", percent) },
}

var htmlTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(funcs).ParseFS(assets, "assets/*.html"))
})

var errNoRuns = errors.New("there is no run to render")

// A document is what a page's template is given: runs, or campaigns.
type document struct {
	Review    review
	Status    badge
	Headline  string
	Runs      []view
	Campaigns []writeUp
	Trends    []table
}

// Compared sets the players of all the runs side by side.
func (d document) Compared() []comparison { return comparisons(d.Runs) }

// Style is the style sheet, without the carriage returns that a browser leaves out of its hash.
//
//nolint:gosec // it is droptest's own embedded file
func (document) Style() template.CSS { return template.CSS(strings.ReplaceAll(styleFile, "\r", "")) }

// Policy allows the style sheet and nothing else.
func (d document) Policy() string {
	hash := sha256.Sum256([]byte(d.Style()))
	const policy = "default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'"
	return fmt.Sprintf(policy, base64.StdEncoding.EncodeToString(hash[:]))
}

// HTML renders the runs as one page, which loads nothing and runs nothing. Several get an overview first.
func HTML(runs ...*report.Run) ([]byte, error) {
	if len(runs) == 0 {
		return nil, errNoRuns
	}
	return renderHTML("page.html", ofRuns(runs))
}

// CampaignHTML renders campaigns as one such page. The trend across several comes first.
func CampaignHTML(all ...campaign.Campaign) ([]byte, error) {
	return renderHTML("campaign.html", ofCampaigns(all))
}

func renderHTML(name string, doc document) ([]byte, error) {
	var out strings.Builder
	if err := htmlTemplates().ExecuteTemplate(&out, name, doc); err != nil {
		return nil, err
	}
	return []byte(visible(strings.ReplaceAll(out.String(), "\r\n", "\n"))), nil
}
