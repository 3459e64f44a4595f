package sessions

import "github.com/agentco/agentco/db/model"

// LateAnswers returns the end of a prompt that tells of the answers which came
// after the run that asked had ended, or nothing if there are none.
func LateAnswers(answers []model.CallAnswer) string {
	if len(answers) == 0 {
		return ""
	}
	var p page
	p.add("# Answers to your tool calls")
	p.add("These calls were waiting for the person when your last run ended, so none of them has run.")
	for _, a := range answers {
		verdict := "Denied"
		if a.Allowed {
			verdict = "Allowed, if you make it again exactly like this"
		}
		p.add("%s (%s):\n\n%s", verdict, line(a.Tool, maxName), block(clip(a.Target, maxComment)))
		if a.Reason != "" {
			p.add("The person said:\n%s", excerpt(a.Reason, maxBackground))
		}
	}
	return "\n" + p.String()
}
