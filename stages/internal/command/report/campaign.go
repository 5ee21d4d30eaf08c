package report

import (
	"context"
	"errors"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/runfolder"
	"github.com/droptest/droptest/prereg/ledger"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/report/campaign"
	"github.com/droptest/droptest/stages/internal/report/folder"
	"github.com/droptest/droptest/stages/internal/report/page"
)

// Stage is the name under which a campaign's score is sent, as a run's is.
const Stage = "score"

// Campaign writes up one campaign, for the orchestrator that holds its folder.
type Campaign struct {
	Dir string `required:""`
}

// Run prints nothing.
func (c Campaign) Run(ctx context.Context) error {
	rolledUp, err := campaign.RollUp(ctx, c.Dir)
	if err != nil {
		return err
	}
	return writeCampaigns(ctx, c.Dir, rolledUp)
}

// reportCampaigns writes up one campaign, or several with the trend across them.
func reportCampaigns(ctx context.Context, dirs []string, out string) error {
	// A campaign's own folder is held before it is read, so that the write-up is never behind its ledger.
	if len(dirs) == 1 && cli.SameFile(dirs[0], out) {
		held, err := runfolder.Hold(out)
		if err != nil {
			return err
		}
		defer held.Release()
	} else if err := checkOut(out); err != nil {
		return err
	}
	var all []campaign.Campaign
	var tallies []events.CampaignScored
	var lines events.Lines
	for i, dir := range dirs {
		if slices.ContainsFunc(dirs[:i], func(other string) bool { return cli.SameFile(other, dir) }) {
			continue
		}
		c, err := campaign.RollUp(ctx, dir)
		if err != nil {
			return err
		}
		if len(dirs) > 1 {
			c.Folder = folder.Label(dir)
			lines.Addf(events.Quiet, "%s", c.Folder)
		}
		all = append(all, c)
		tallies = append(tallies, c.CampaignScored)
		lines = append(lines, cli.CampaignSummary(c.CampaignScored)...)
	}
	if err := writeCampaigns(ctx, out, all...); err != nil {
		return err
	}
	printWithPath(lines, out)
	return cli.ExitForCampaigns(tallies...)
}

// writeCampaigns writes the four forms. Only a campaign's own folder gets its event too.
func writeCampaigns(ctx context.Context, out string, all ...campaign.Campaign) error {
	jsonName, content := ledger.Tally, any(all[0].CampaignScored)
	if len(all) > 1 {
		jsonName = "campaigns.json"
		content = campaign.Series{Schema: campaign.SeriesSchema, Campaigns: all, Trends: campaign.Trends(all)}
	}
	data, dataErr := schemas.JSON(content)
	html, htmlErr := page.CampaignHTML(all...)
	markdown, markdownErr := page.CampaignMarkdown(all...)
	table, tableErr := campaign.CSV(all)
	if err := errors.Join(dataErr, htmlErr, markdownErr, tableErr); err != nil {
		return err
	}
	files := map[string][]byte{jsonName: data, runfolder.HTML: html, runfolder.Markdown: markdown, "campaign.csv": table}
	if err := writeAll(out, files); err != nil || !ledger.In(out) {
		return err
	}
	e, err := events.New(all[0].ID, Stage, all[0].Ledger, all[0].CampaignScored)
	if err != nil {
		return err
	}
	return folder.SaveEvents(ctx, out, e)
}
