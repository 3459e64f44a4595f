package library

import (
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// RunInputs returns what the run of an agent gets. Its taskID is empty if it has no task.
func (s *Store) RunInputs(ctx context.Context, agentID, taskID string) (model.RunInputs, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (given model.RunInputs, err error) {
		some, err := sqlite.Scalar[bool](t, `SELECT EXISTS (SELECT 1 FROM agent_skills WHERE agent_id = ?1)
			OR EXISTS (SELECT 1 FROM attachments WHERE task_id = ?2) OR EXISTS (SELECT 1 FROM tasks WHERE id = ?2 AND context_id IS NOT NULL)`, agentID, taskID)
		if err != nil {
			return given, err
		}
		if !some {
			return given, nil
		}
		owned, err := Skills.Where(t, "r.id IN (SELECT skill_id FROM agent_skills WHERE agent_id = ?) ORDER BY r.name", agentID)
		if err != nil {
			return given, err
		}
		for _, skill := range owned {
			files, err := FolderOf(t, skill)
			if err != nil {
				return given, err
			}
			given.Skills = append(given.Skills, model.InputSkill{Name: skill.Name, Description: skill.Description, Files: files})
		}
		given.Attachments, err = sqlite.All[model.InputFile](t, `SELECT name, content, iif(author = ?, id, '') AS id FROM attachments
			WHERE seq IN (SELECT seq FROM attachments WHERE task_id = ?) ORDER BY seq`, model.User, taskID)
		if err != nil {
			return given, err
		}
		given.Attachments, err = withEarlierAttachments(t, taskID, given.Attachments)
		return given, err
	})
}

// withEarlierAttachments adds to a task's attachments the newest of its conversation, as far as one task could hold them.
func withEarlierAttachments(t *db.Tx, taskID string, given []model.InputFile) ([]model.InputFile, error) {
	earlier, err := attachments.Where(t, "r.task_id IN (SELECT o.id FROM tasks r JOIN tasks o ON "+db.IsEarlierInContext+" WHERE r.id = ?) ORDER BY r.seq DESC LIMIT ?", taskID, model.MaxTaskAttachments)
	if err != nil {
		return nil, err
	}
	var total int64
	for _, file := range given {
		total += int64(len(file.Content))
	}
	for _, a := range earlier {
		if len(given) >= model.MaxTaskAttachments || total+a.Size > model.MaxTaskAttachmentBytes ||
			slices.ContainsFunc(given, func(file model.InputFile) bool { return strings.EqualFold(file.Name, a.Name) }) {
			continue
		}
		content, err := sqlite.Scalar[[]byte](t, "SELECT content FROM attachments WHERE id = ?", a.ID)
		if err != nil {
			return nil, err
		}
		given, total = append(given, model.InputFile{Name: a.Name, Content: content}), total+a.Size
	}
	return given, nil
}
