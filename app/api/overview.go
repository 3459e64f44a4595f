package api

import (
	"context"

	"github.com/agentco/agentco/db/model"
)

func (a *api) overviewRoutes() {
	handle(a, route{"GET /companies/{id}/search", "search", "Search a company's tasks, comments, handoffs, documents, messages, attachments, skills and digests", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Text  string `query:"q" maxLength:"500" doc:"Finds what has words, or parts of names such as refreshToken, that start with each of these, ignoring case and accents. An exact key, number or title comes first."`
			Limit int    `query:"limit" minimum:"1" maximum:"500" default:"10" doc:"Of each kind."`
		}) (model.List[model.Match], error) {
			matches, err := a.Reports.Search(ctx, target(ctx), in.Text, in.Limit)
			return model.List[model.Match]{Items: matches}, err
		})
	handle(a, route{"GET /companies/{id}/features", "get-features", "Tell which optional parts of the app a company uses", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (model.Features, error) {
			return a.Reports.Features(ctx, target(ctx))
		})
	handle(a, route{"GET /companies/{id}/summary", "get-summary", "Count a company's tasks by status, and its runs and spend by day", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Days     int    `query:"days" minimum:"1" maximum:"366" default:"14"`
			TimeZone string `query:"timeZone" default:"Local" doc:"A name such as Europe/Paris."`
		}) (model.Summary, error) {
			zone, err := zoneOf(in.TimeZone)
			if err != nil {
				return model.Summary{}, err
			}
			return a.Reports.Summary(ctx, target(ctx), in.Days, zone)
		})
}
