package sessions

// What an agent is told, once, if it ends its turn without having said how its run ends.
const (
	WorkReminder = "You have called neither `submit_work` nor `report_blocked`. If the task is finished, call `submit_work` now. " +
		"If you cannot finish it, call `report_blocked` and say why. Otherwise carry on. Whatever you leave running ends with your run."
	ReviewReminder = "You have not called `report_review`, and without it your review does not count. Call it now, with a verdict for each criterion to judge."
)
