package engine

import (
	"context"
	"path"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
	"github.com/agentco/agentco/worker"
)

// addRunInputs gives a run copies of its agent's skills, of its task's attachments and of those that
// the task's blockers and subtasks delivered. It tells the agent where they are.
func (s *supervisor) addRunInputs(ctx context.Context, a model.Assignment, spec *worker.Spec) error {
	given, err := s.Library.RunInputs(ctx, a.Agent.ID, a.Task.ID)
	if err != nil {
		return err
	}
	delivered, err := s.Library.DeliveredFiles(ctx, a.Task.ID)
	if err != nil || len(given.Skills)+len(given.Attachments)+len(delivered) == 0 {
		return err
	}
	request := &spec.Request
	for _, skill := range given.Skills {
		request.Skills = append(request.Skills, skill.Name)
		for _, file := range skill.Files {
			spec.Inputs = append(spec.Inputs, worker.File{Path: path.Join(sessions.SkillsDir, skill.Name, file.Path), Content: file.Content, Executable: file.Executable})
		}
	}
	for _, file := range given.Attachments {
		spec.Inputs = append(spec.Inputs, worker.File{Path: path.Join(sessions.AttachmentsDir, file.Name), Content: file.Content})
	}
	for _, file := range delivered {
		spec.Inputs = append(spec.Inputs, worker.File{Path: path.Join(sessions.DeliveredDir, file.TaskKey, file.Name), Content: file.Content})
	}
	request.InputsDir = s.handle.InputsDir()
	request.Program = request.Program.With("AGENTCO_FILES=" + request.InputsDir)
	request.Prompt += "\n" + sessions.RunInputs(given, delivered, request.InputsDir)
	return nil
}
