package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Given returns what the run of an agent gets. Its taskID is empty if it has no task.
func (s *Store) Given(ctx context.Context, agentID, taskID string) (model.RunInputs, error) {
	return reading(ctx, s, func(t *tx) (given model.RunInputs, err error) {
		some, err := sqlite.Scalar[bool](t, `SELECT EXISTS (SELECT 1 FROM agent_skills WHERE agent_id = ?1)
			OR EXISTS (SELECT 1 FROM attachments WHERE task_id = ?2) OR EXISTS (SELECT 1 FROM tasks WHERE id = ?2 AND context_id IS NOT NULL)`, agentID, taskID)
		if !some {
			return given, err
		}
		owned, err := skills.Where(t, "r.id IN (SELECT skill_id FROM agent_skills WHERE agent_id = ?) ORDER BY r.name", agentID)
		if err != nil {
			return given, err
		}
		for _, skill := range owned {
			files, err := t.skillFolder(skill)
			if err != nil {
				return given, err
			}
			given.Skills = append(given.Skills, model.InputSkill{Name: skill.Name, Description: skill.Description, Files: files})
		}
		given.Attachments, err = sqlite.All[model.InputFile](t, `SELECT name, content FROM attachments
			WHERE seq IN (SELECT seq FROM attachments WHERE task_id = ?) ORDER BY seq`, taskID)
		if err == nil {
			given.Attachments, err = t.withEarlierAttachments(taskID, given.Attachments)
		}
		return given, err
	})
}
