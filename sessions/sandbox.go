package sessions

import (
	"strings"

	"github.com/agentco/agentco/db/model"
)

// sandbox tells an agent of its sandbox, if it has one, so that it knows a refusal when it meets one.
func (p *page) sandbox(a model.Assignment) {
	if !a.InSandbox {
		return
	}
	allowed := model.OrZero(a.Workspace).Sandbox
	p.add("## Sandbox")
	if a.MayWrite() {
		p.add("You work in a sandbox, and need ask nobody before you run a command. You can write the current folder. Your home folder and the temporary folder begin empty " +
			"and go when this run ends. Of the rest you can read only the system and its toolchains: any other file looks missing or read-only. " +
			"Listen on any port of localhost, or on the one in $AGENTCO_PORT.")
		if model.OrZero(a.Workspace).Git {
			p.add("You can commit, stash and rebase on the current branch. You cannot change git's configuration or hooks, make tags, or push.")
		}
		p.addIf("The person also lets you write: ", inline(allowed.Write))
	} else {
		p.add("You work in a sandbox. You can read the current folder, the system and its toolchains, and change none of them. Any other file looks missing.")
	}
	p.addIf("The person also lets you read: ", inline(allowed.Read))
	p.add("The network goes through the proxy in $HTTPS_PROXY, which lets you reach the common package registries. " +
		"Any other host gets status 403, also from a tool that fetches from the web, and a program that ignores the proxy finds no network. " +
		"The file $AGENTCO_REFUSALS lists what was refused. The person is asked about each such host, and nobody waits for the answer: " +
		"do not look for a way round, go on without it, and say what is left.")
	p.addIf("The person also lets you reach: ", inline(allowed.Hosts))
}

// SandboxOfRun returns the end of a prompt, with what is particular to one run's sandbox. protected are the paths in its
// folder that it cannot change, around is the top of its work tree if that is above its folder, and advice is the connector's.
func SandboxOfRun(a model.Assignment, protected []string, around, advice string) string {
	var p page
	if a.MayWrite() {
		if around != "" {
			protected = append(protected, "the rest of "+around)
		}
		p.addIf("A checkout, rebase or stash stops halfway if it has to change one of these, which are read-only: ", inline(protected))
	}
	p.addIf("The sandbox has refused these hosts before, and still does: ", inline(a.RefusedHosts))
	p.addIf("", advice)
	if p.Len() == 0 {
		return ""
	}
	return "\n# This run's sandbox\n\n" + p.String()
}

// inline puts a list on one line.
func inline(items []string) string { return line(strings.Join(items, ", "), maxBackground) }
