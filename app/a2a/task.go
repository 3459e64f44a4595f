package a2a

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	wire "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agentco/agentco/db/model"
)

func states() map[model.A2AState]wire.TaskState {
	return map[model.A2AState]wire.TaskState{
		model.A2ASubmitted: wire.TaskStateSubmitted, model.A2AWorking: wire.TaskStateWorking, model.A2AAsking: wire.TaskStateInputRequired,
		model.A2ACompleted: wire.TaskStateCompleted, model.A2AFailed: wire.TaskStateFailed, model.A2ACancelled: wire.TaskStateCanceled,
	}
}

// turnStateOf keeps a state that no turn ever has as it is, so that it matches none.
func turnStateOf(state wire.TaskState) model.A2AState {
	for ours, theirs := range states() {
		if theirs == state {
			return ours
		}
	}
	return model.A2AState(state)
}

// taskOf translates a turn, with the last historyLength of its messages, or with nil all.
func taskOf(turn model.A2ATask, historyLength *int) *wire.Task {
	history := historyOf(turn)
	if historyLength != nil {
		history = history[max(0, len(history)-*historyLength):]
	}
	return &wire.Task{
		ID: wire.TaskID(turn.ID), ContextID: *turn.ContextID, Status: statusOf(turn), History: history, Artifacts: artifactsOf(turn),
		Metadata: map[string]any{"key": turn.Key},
	}
}

func statusOf(turn model.A2ATask) wire.TaskStatus {
	status := wire.TaskStatus{State: states()[turn.State], Timestamp: new(turn.UpdatedAt.Time())}
	if turn.State == model.A2AAsking {
		status.Message = questionOf(turn, *turn.Awaited)
	} else if note := noteOn(turn); note != "" {
		sum := sha256.Sum256([]byte(note))
		status.Message = agentMessage(turn, fmt.Sprintf("%s-%x", turn.ID, sum[:4]), wire.NewTextPart(note))
	}
	return status
}

// noteOn says what a turn's state leaves out: the agent's last words, why it failed, or what it waits for.
func noteOn(turn model.A2ATask) string {
	run := cmp.Or(turn.Run, &model.Run{})
	switch {
	case turn.State == model.A2AFailed:
		return *cmp.Or(turn.BlockedReason, &run.Detail) + "\n\nIt is not resumed by itself. To try once more, send it again as a new message, with a new messageId."
	case turn.State == model.A2ACompleted && turn.Status == model.TaskInReview:
		return strings.TrimSpace(run.Result + "\n\nThe work waits in Agentco, as " + turn.Key + ", for the person to accept it. " + *cmp.Or(turn.Setback, new("")))
	case turn.State == model.A2ACompleted:
		return run.Result
	case turn.State == model.A2ACancelled:
		return ""
	case turn.Awaited != nil:
		return "It waits for an answer in Agentco's inbox: " + turn.Awaited.Title
	case turn.BlockedReason != nil:
		return *turn.BlockedReason
	case turn.Waiting != nil && turn.Waiting.For != model.WaitSlot:
		return turn.Waiting.Text
	default:
		return ""
	}
}

func agentMessage(turn model.A2ATask, id string, parts ...*wire.Part) *wire.Message {
	return &wire.Message{ID: id, Role: wire.MessageRoleAgent, TaskID: wire.TaskID(turn.ID), ContextID: *turn.ContextID, Parts: parts}
}

// questionOf gives the answers to choose from, if there are any, as a data part.
func questionOf(turn model.A2ATask, question model.Approval) *wire.Message {
	message := agentMessage(turn, question.ID, wire.NewTextPart(cmp.Or(question.Body, question.Title)))
	if len(question.Details) > 0 {
		message.Parts = append(message.Parts, wire.NewDataPart(question.Details))
	}
	return message
}

// historyOf returns the caller's messages and the agent's answered questions, oldest first.
func historyOf(turn model.A2ATask) (history []*wire.Message) {
	at := map[*wire.Message]model.Time{}
	for _, question := range turn.Questions {
		message := questionOf(turn, question)
		history, at[message] = append(history, message), question.CreatedAt
	}
	for _, sent := range turn.Sent {
		message := &wire.Message{ID: sent.MessageID, Role: wire.MessageRoleUser, TaskID: wire.TaskID(turn.ID), ContextID: *turn.ContextID}
		// They were encoded from this type.
		_ = json.Unmarshal(sent.Parts, &message.Parts)
		history, at[message] = append(history, message), sent.CreatedAt
	}
	slices.SortStableFunc(history, func(a, b *wire.Message) int { return cmp.Compare(at[a], at[b]) })
	return history
}

// artifactsOf returns what has come of a turn that has ended.
func artifactsOf(turn model.A2ATask) (artifacts []*wire.Artifact) {
	if !turn.State.Ended() {
		return nil
	}
	add := func(id, name, description string, part *wire.Part, mediaType string) {
		part.MediaType = mediaType
		artifacts = append(artifacts, &wire.Artifact{ID: wire.ArtifactID(id), Name: name, Description: description, Parts: wire.ContentParts{part}})
	}
	submission := cmp.Or(turn.Submission, &model.Submission{})
	if submission.Summary != "" {
		add("result", "result", "", wire.NewTextPart(submission.Summary), "text/markdown")
	}
	if turn.Output != "" && turn.Output != submission.Summary {
		add("output", "output", "What the program printed.", wire.NewTextPart(turn.Output), "text/plain")
	}
	for i, made := range submission.Artifacts {
		part := wire.NewFileURLPart(wire.URL(made.URL), "")
		if made.Path != "" {
			part.Content, part.Filename = fileURL(turn, made.Path), filepath.Base(made.Path)
		}
		add(fmt.Sprintf("artifact-%d", i+1), cmp.Or(made.Path, made.URL), made.Description, part, "")
	}
	return artifacts
}

// fileURL is where a file of a turn's work is now: in its worktree while it has one, and else in its workspace.
func fileURL(turn model.A2ATask, path string) wire.URL {
	folder := turn.Run.Folder
	if turn.Branch == nil {
		folder = cmp.Or(turn.Run.Origin, folder)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(folder, path)), "/")}
	return wire.URL(address.String())
}
