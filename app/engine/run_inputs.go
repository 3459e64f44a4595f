package engine

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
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
	if err != nil {
		return err
	}
	request, onCLI := &spec.Request, a.Connector.Kind != process.Kind
	if onCLI && s.run.Step == model.StepWork {
		// The person may attach files later, and by then the CLI and its sandbox cannot be given another folder.
		request.InputsDir = s.handle.InputsDir()
	}
	if len(given.Skills)+len(given.Attachments)+len(delivered) == 0 {
		return nil
	}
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
	if !onCLI {
		return nil
	}
	return s.addImages(ctx, given.Attachments, spec)
}

// addImages puts in a prompt the person's images that its session has not been shown. The newest get room first.
func (s *supervisor) addImages(ctx context.Context, attachments []model.InputFile, spec *worker.Spec) error {
	attachments = slices.DeleteFunc(slices.Clone(attachments), func(file model.InputFile) bool { return file.ID == "" })
	if len(attachments) == 0 {
		return nil
	}
	// What an earlier attempt was to be shown has reached no model.
	if err := s.Store.ForgetShown(ctx, s.run.ID); err != nil {
		return err
	}
	gallery, err := s.Store.ShownImages(ctx, s.run)
	if err != nil {
		return err
	}
	var shown []model.ShownAttachment
	var images []connectors.Image
	var told string
	for _, file := range slices.Backward(attachments) {
		if !sessions.IsImage(file.Content) || sessions.Gallery(gallery).Has(file.ID) {
			shown = append(shown, model.ShownAttachment{AttachmentID: file.ID})
			continue
		}
		given := giveAttachment(file, gallery, spec.Request.InputsDir)
		shown, told = append(shown, given.shown), "\n"+given.Prompt+"\n"+told
		if given.Image != nil {
			gallery, images, spec.Inputs = append(gallery, given.shown), append(images, *given.Image), append(spec.Inputs, given.converted...)
		}
	}
	slices.Reverse(images)
	spec.Request.Images = images
	spec.Request.Prompt += told
	return s.Store.NoteShown(ctx, s.run.ID, true, shown...)
}

// givenAttachment is one of the person's, as a run gets it.
type givenAttachment struct {
	connectors.Attachment
	shown model.ShownAttachment
	// converted has the image's own file, if that is not the attachment's.
	converted []worker.File
}

// giveAttachment decides whether a conversation with the images of a gallery gets a file as one more. dir is the run's InputsDir.
func giveAttachment(file model.InputFile, gallery sessions.Gallery, dir string) givenAttachment {
	given := givenAttachment{
		Attachment: connectors.Attachment{ID: file.ID, Prompt: sessions.Attached(file, dir, nil)},
		shown:      model.ShownAttachment{AttachmentID: file.ID},
	}
	if !sessions.IsImage(file.Content) {
		return given
	}
	image, refusal := gallery.Admit(file)
	if refusal != nil {
		given.Prompt = sessions.Attached(file, dir, refusal)
		return given
	}
	name := path.Join(sessions.AttachmentsDir, file.Name)
	if image.Converted {
		name = path.Join(sessions.ImagesDir, file.ID+".png")
		given.converted = []worker.File{{Path: name, Content: image.Content}}
	}
	given.Image = &connectors.Image{ID: file.ID, Path: filepath.Join(dir, filepath.FromSlash(name)), MediaType: image.MediaType}
	given.shown.ImageBytes = int64(len(image.Content))
	return given
}
