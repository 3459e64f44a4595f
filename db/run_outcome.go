package db

import (
	"cmp"
	"fmt"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// settling is a run that has ended, with the operation and the task that it moves.
type settling struct {
	*Tx
	run    model.Run
	op     model.Operation
	task   model.Task
	ending model.Ending
	// refusedAgain is set if the provider has now refused the run's session for the second time.
	refusedAgain bool
}

func (s *settling) move(status model.TaskStatus, reason string, values sqlite.Columns) error {
	return s.MoveTask(s.task, status, reason, &s.op.ID, values)
}

func (s *settling) close() error {
	return s.CloseOperation(&s.op, s.ending.Reason.OperationStatus(), s.ending.Detail)
}

func (s *settling) block(why string) error {
	if err := s.CloseOperation(&s.op, cmp.Or(s.ending.Reason, model.ReasonAgentError).OperationStatus(), why); err != nil {
		return err
	}
	// A manager can do nothing about the person's own stop, and would only add to a budget that is spent.
	if err := s.move(model.TaskBlocked, why, sqlite.Columns{}); err != nil || s.run.Status == model.RunStopped {
		return err
	}
	return s.escalate(s.task)
}

// moveOn does all that follows from the run's end, and frees its leases.
func (s *settling) moveOn() (err error) {
	if s.run.Step == model.StepReply {
		if err := s.applyReplyEnd(s.run); err != nil {
			return err
		}
		return s.release(s.run.ID)
	}
	if s.task, err = Tasks.Get(s.Tx, s.run.TaskID); err != nil {
		return err
	}
	if err := s.settle(); err != nil {
		return err
	}
	if err := s.passLeases(); err != nil {
		return err
	}
	return s.AdvanceQueue(s.task.ID)
}

// settle moves the operation and the task on, unless someone gave the task another status meanwhile.
func (s *settling) settle() error {
	expected := model.TaskInReview
	if s.op.Kind == model.KindRevert {
		expected = model.TaskDone
	}
	switch working := s.op.Stage == model.StageWork; {
	case working && s.task.Status != model.TaskInProgress, !working && (s.task.Status != expected || s.op.Status == model.OperationStopping):
		return s.close()
	case s.run.Step == model.StepWork:
		return s.settleWork()
	case working && s.ending.Reason == "":
		if err := s.noteSetUp(s.run); err != nil {
			return err
		}
		return s.move(model.TaskTodo, "", sqlite.Columns{})
	case working:
		return s.block(s.ending.Detail)
	case s.op.Kind.MovesTarget() || s.op.Stage == model.StageCheck:
		return s.settleCheck()
	default:
		return s.settleReview()
	}
}

func (s *settling) settleWork() error {
	submission, err := Submissions.Find(s.Tx, "r.run_id = ?", s.run.ID)
	switch reason := s.ending.Reason; {
	case err != nil:
		return err
	case reason == "" && s.run.Obstacle != "":
		return s.block(s.ending.Detail)
	case reason == "" && s.ending.Unfinished != "":
		return s.returnUnfinished()
	case reason == "":
		return s.settleSuccess(submission != nil)
	case submission != nil && s.ending.HasResult():
		return s.keepSubmission()
	default:
		return s.settleSetback()
	}
}

// returnUnfinished gives a task back to the agent that left git in the middle of something, which counts as a round.
func (s *settling) returnUnfinished() error {
	company, err := Companies.Get(s.Tx, s.task.CompanyID)
	if err != nil {
		return err
	}
	why := "The work on " + s.task.Key + " is not finished. " + s.ending.Unfinished
	if s.task.Rounds >= company.MaxRounds {
		return s.block(fmt.Sprintf("%s It has gone back to its agent %d times. Resume it for a further try, or first put that right yourself in %s.", why, s.task.Rounds, s.run.Folder))
	}
	if err := s.addComment(s.task, model.System, why); err != nil {
		return err
	}
	return s.move(model.TaskTodo, "", sqlite.Columns{"rounds": s.task.Rounds + 1})
}

func (s *settling) settleSetback() error {
	switch s.ending.Reason {
	case model.ReasonRateLimited, model.ReasonApprovalWait:
		return s.move(model.TaskTodo, "", sqlite.Columns{})
	case model.ReasonSessionLost:
		return s.startFresh(string(model.ReasonSessionLost))
	default:
		if s.refusedAgain {
			return s.startFresh(rotatedRefused)
		}
		return s.blockOrResume()
	}
}

func (s *settling) startFresh(why string) error {
	if err := s.rotateSession(*s.run.SessionID, why, s.task); err != nil {
		return err
	}
	return s.move(model.TaskTodo, "", sqlite.Columns{})
}

func (s *settling) blockOrResume() error {
	if err := s.block(s.ending.Detail); err != nil {
		return err
	}
	wanted, err := sqlite.Scalar[bool](s.Tx, "SELECT auto_resume FROM agents WHERE id = ?", s.run.AgentID)
	if !wanted || s.task.ContextID != nil || s.run.Status != model.RunInterrupted || s.task.AutoResumes >= model.MaxAutoResumes {
		return err
	}
	if _, err := s.insertOperation(s.task, model.KindWork, model.StageWork, sqlite.Columns{"deadline": s.op.Deadline, "batch_id": s.op.BatchID}); err != nil {
		return err
	}
	return s.move(model.TaskTodo, "", sqlite.Columns{"auto_resumes": s.task.AutoResumes + 1})
}

// keepSubmission settles a run that ended badly after it had submitted. Its
// review does not start, and is there to be resumed.
func (s *settling) keepSubmission() error {
	if err := Operations.Update(s.Tx, s.op.ID, sqlite.Columns{"stage": model.StageReview}); err != nil {
		return err
	}
	if s.task.WantsReview() {
		if _, err := s.openReview(s.op, s.task, model.ReviewIncomplete); err != nil {
			return err
		}
	}
	if err := s.close(); err != nil {
		return err
	}
	return s.move(model.TaskInReview, "", sqlite.Columns{})
}

func (s *settling) settleSuccess(submitted bool) error {
	waits, err := s.awaitsOthers(s.run)
	if err != nil {
		return err
	}
	if waits {
		// Its next run builds on what the subtasks will have merged.
		if err := s.askForPlan(s.run); err != nil {
			return err
		}
		if err := s.openUnassignedSubtasks(s.task.ID); err != nil {
			return err
		}
		if err := s.Exec("UPDATE worktrees SET behind = 1 WHERE id = ?", s.task.ID); err != nil {
			return err
		}
		return s.move(model.TaskTodo, "", sqlite.Columns{"auto_resumes": 0, "awaits_subtasks": true})
	}
	if !submitted {
		submission, err := s.submitLastText(s.run)
		if s.task.SubmissionID = &submission.ID; err != nil {
			return err
		}
	}
	why, err := s.whyUndelivered(s.task)
	if err != nil {
		return err
	}
	if why != "" {
		return s.block(why)
	}
	unchecked, err := s.needsCheck(s.task.ID)
	if err != nil {
		return err
	}
	if !s.task.WantsReview() && !s.ending.Unmerged && !unchecked {
		if err := s.close(); err != nil {
			return err
		}
		return s.move(model.TaskDone, "", sqlite.Columns{"auto_resumes": 0, "rounds": 0})
	}
	if err := Tasks.Update(s.Tx, s.task.ID, sqlite.Columns{"auto_resumes": 0}); err != nil {
		return err
	}
	if err := s.beginReview(&s.op, s.task); err != nil || s.task.WantsReview() || s.op.Open() {
		return err
	}
	// A task that only joins the work of its subtasks has passed a review if each of those has.
	reviewed, err := s.allPassedReview(s.ending.Sources, s.task)
	if !reviewed || err != nil {
		return err
	}
	return s.decideUnasked(&s.op, s.task, model.Review{Status: model.ReviewPassed})
}

// judged reports whether a command ran to an end that says something about the work.
func (s *settling) judged() bool {
	return s.ending.Reason == "" || s.ending.Reason == model.ReasonAgentError || s.ending.Reason == model.ReasonTimeLimit || s.ending.Reason == model.ReasonIdleLimit
}

// evidence is how a command ended, and the end of what it printed.
func (s *settling) evidence() (string, error) {
	const lines, characters = 40, 4000
	output, err := sqlite.Scalar[string](s.Tx, `SELECT coalesce(substr(group_concat(substr(text, 1, ?3), char(10) ORDER BY id), -?3), '')
		FROM (SELECT id, text FROM events WHERE run_id = ?1 AND type IN ('text', 'stderr') ORDER BY id DESC LIMIT ?2)`, s.run.ID, lines, characters)
	end := s.ending.Detail
	if s.ending.ExitCode != nil {
		end = fmt.Sprintf("Exit status %d.", *s.ending.ExitCode)
	}
	return end + "\n" + output, err
}

func (s *settling) settleReview() error {
	review, err := s.reviewOf(s.op.ID)
	switch reason := s.ending.Reason; {
	case err != nil:
		return err
	case s.run.Step == model.StepCriterion && s.judged():
		v := &review.Verdicts[review.Pending(true)[0].Number-1]
		v.Passed, v.RunID = new(reason == ""), s.run.ID
		if v.Evidence, err = s.evidence(); err == nil {
			_, err = s.saveReview(s.op, *review)
		}
	case s.run.Step == model.StepSetup && reason == "":
		s.op.SetUp = true
		err = Operations.Update(s.Tx, s.op.ID, sqlite.Columns{"set_up": true})
	case s.run.Step == model.StepReview && len(review.Pending(false)) == 0, reason == model.ReasonRateLimited:
	case s.run.Status == model.RunInterrupted || reason == model.ReasonDeadline:
		return s.close()
	case reason == "":
		return s.block(fmt.Sprintf("%s ended its review without reporting a verdict. The work is kept: resume %s to have it reviewed again, or accept it.", s.run.AgentName, s.task.Key))
	default:
		return s.block(s.ending.Detail)
	}
	if err != nil {
		return err
	}
	return s.advanceReview(&s.op, s.task, *review)
}

func (s *settling) settleCheck() error {
	switch {
	case !s.judged():
		return s.close()
	case s.ending.Reason == "" && s.op.ChecksInPlace():
		return s.checkPassed(&s.op, s.task)
	case s.ending.Reason == "":
		site, err := s.siteOf(s.op)
		if err != nil {
			return err
		}
		return s.moveOperation(&s.op, sqlite.Columns{"stage": stageAfter(s.op.Stage, site.workspace, s.op.HasHooks), "merge_commit": cmp.Or(s.ending.Checkpoint, s.op.MergeCommit)})
	}
	evidence, err := s.evidence()
	if err != nil {
		return err
	}
	if s.run.Step == model.StepHooks {
		return s.refuseMerge(&s.op, s.task, "a commit hook of the repository refuses it",
			"Put right what the hook says. If that is about the message, submit a better commitMessage.\n\n"+model.Indented(evidence))
	}
	details := "Make this command pass:\n\n" + model.Indented(s.run.Command) + "\n\nIt ended like this:\n\n" + model.Indented(evidence)
	if s.op.ChecksInPlace() {
		return s.checkFailed(&s.op, s.task, details)
	}
	return s.refuseMerge(&s.op, s.task, "the workspace's "+string(s.run.Step)+" command fails on the merged result", details)
}

// passLeases frees the leases of a run. A shared folder passes to its operation
// instead, for as long as that goes on to check or review the work there.
func (s *settling) passLeases() error {
	op, err := Operations.Get(s.Tx, s.op.ID)
	if err != nil {
		return err
	}
	if !op.Open() || op.Stage == model.StageWork {
		return s.release(s.run.ID)
	}
	next, err := s.siteOf(op)
	if err != nil {
		return err
	}
	if next.checkout == "" && next.folder == s.run.Folder {
		if err := s.takeOver(folderResource(s.run.Folder), s.run.ID, op.ID, op.LeaseLabel()); err != nil {
			return err
		}
	}
	return s.release(s.run.ID)
}
