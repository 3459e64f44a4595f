package api

import (
	"context"
	"time"

	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db"
)

// SkillFolder is all the files of a skill.
type SkillFolder struct {
	Folder []db.SkillFile `json:"folder"`
}

func (a *api) libraryRoutes() {
	a.documentRoutes()
	a.attachmentRoutes()

	s := a.Store
	skills := kind[db.Skill, db.SkillFields]{"skill", "skills", s.Skill, s.UpdateSkill, s.RemoveSkill, withSkillMain}
	listRoute(a, "/companies/{id}/skills", "List a company's skills without their content, oldest first", s.Skills)
	skills.createRoute(a, "companies", writers, s.CreateSkill)
	skills.itemRoutes(a)
	handle(a, route{"GET /skills/{id}/folder", "get-skill-folder", "Get a skill's files as a run is given them", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (SkillFolder, error) {
			files, err := s.SkillFolder(ctx, target(ctx))
			return SkillFolder{files}, err
		})

	listRoute(a, "/companies/{id}/digests", "List the past days that have a digest, newest first",
		func(ctx context.Context, companyID string, page db.Page) (db.List[db.DigestHead], error) {
			// The engine's timer is late if the computer slept through midnight.
			if _, err := s.StoreDigests(ctx, time.Now()); err != nil && !db.InOutage(err) {
				return db.List[db.DigestHead]{}, err
			}
			return s.Digests(ctx, companyID, page)
		})
	handle(a, route{"GET /companies/{id}/digests/{date}", "get-digest", "Get the digest of one day", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Date string `path:"date" doc:"YYYY-MM-DD in the app's time zone, today or yesterday."`
		}) (db.Digest, error) {
			return s.Digest(ctx, target(ctx), in.Date, time.Now())
		})
}

// withSkillMain completes an edit of a skill from the SKILL.md that it brings.
func withSkillMain(_ context.Context, edit db.Edit[db.SkillFields]) db.Edit[db.SkillFields] {
	return func(skill *db.SkillFields) error {
		if err := edit(skill); err != nil {
			return err
		}
		return pack.ReadSkillMain(skill)
	}
}
