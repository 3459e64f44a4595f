package api

import (
	"context"
	"time"

	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db/model"
)

// SkillFolder is all the files of a skill.
type SkillFolder struct {
	Folder []model.SkillFile `json:"folder"`
}

func (a *api) libraryRoutes() {
	a.documentRoutes()
	a.attachmentRoutes()
	a.noteRoutes()

	s := a.Library
	skills := kind[model.Skill, model.SkillFields]{"skill", "skills", s.Skill, s.UpdateSkill, s.RemoveSkill, withSkillMain}
	listRoute(a, "/companies/{id}/skills", "List a company's skills without their content, oldest first", s.Skills)
	skills.createRoute(a, "companies", writers, s.CreateSkill)
	skills.itemRoutes(a)
	handle(a, route{"GET /skills/{id}/folder", "get-skill-folder", "Get a skill's files as a run is given them", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (SkillFolder, error) {
			files, err := s.SkillFolder(ctx, target(ctx))
			return SkillFolder{files}, err
		})

	listRoute(a, "/companies/{id}/digests", "List the past days that have a digest, newest first",
		func(ctx context.Context, companyID string, page model.Page) (model.List[model.DigestHead], error) {
			// The engine's timer is late if the computer slept through midnight.
			if _, err := a.Reports.StoreDigests(ctx, time.Now()); err != nil && !model.InOutage(err) {
				return model.List[model.DigestHead]{}, err
			}
			return a.Reports.Digests(ctx, companyID, page)
		})
	handle(a, route{"GET /companies/{id}/digests/{date}", "get-digest", "Get the digest of one day", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Date string `path:"date" doc:"YYYY-MM-DD in the app's time zone, today or yesterday."`
		}) (model.Digest, error) {
			return a.Reports.Digest(ctx, target(ctx), in.Date, time.Now())
		})
}

// withSkillMain completes an edit of a skill from the SKILL.md that it brings.
func withSkillMain(_ context.Context, edit model.Edit[model.SkillFields]) model.Edit[model.SkillFields] {
	return func(skill *model.SkillFields) error {
		if err := edit(skill); err != nil {
			return err
		}
		return pack.ReadSkillMain(skill)
	}
}
