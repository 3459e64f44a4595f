package taskfile

import (
	"cmp"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// glossary turns the words of a file into a company's values, and counts them for the preview.
type glossary struct {
	options Options
	// The person's choices are by their valueKey.
	chosenStatuses   map[string]model.TaskStatus
	chosenPriorities map[string]model.Priority
	// agents are by id and by name in lower case.
	agents map[string]model.Named
	values []*Value
	seen   map[Value]*Value
}

func newGlossary(options Options, agents []model.Named) (g *glossary, err error) {
	g = &glossary{options: options, agents: map[string]model.Named{}, seen: map[Value]*Value{}}
	for _, agent := range agents {
		g.agents[agent.ID], g.agents[strings.ToLower(agent.Name)] = agent, agent
	}
	for _, one := range options.Agents {
		_, to, ok := cutChoice(one)
		if _, known := g.agents[strings.ToLower(to)]; !ok || (!known && to != "") {
			return nil, model.Errorf(model.Invalid, `%q must be written as in "Sam Lee=Ada", and end in an agent of the company, or in nothing for none.`, one)
		}
	}
	g.chosenStatuses, err = chosenValues[model.TaskStatus](options.Statuses, "QA=in_review", "backlog", "todo", "in_review", "blocked", "done", "cancelled")
	if err != nil {
		return nil, err
	}
	g.chosenPriorities, err = chosenValues[model.Priority](options.Priorities, "1=urgent", "urgent", "high", "medium", "low")
	return g, err
}

// chosenValues reads choices of the form FROM=TO. Of two for one value, the last counts.
func chosenValues[V ~string](choices []string, example string, allowed ...string) (map[string]V, error) {
	values := map[string]V{}
	for _, one := range choices {
		to, err := oneOf(one, example, allowed)
		if err != nil {
			return nil, err
		}
		if from, _, _ := cutChoice(one); !isBlank(from) {
			values[valueKey(from)] = V(to)
		}
	}
	return values, nil
}

func (g *glossary) count(field Field, text, to string, known bool) {
	if text == "" {
		return
	}
	key := Value{Field: field, Text: strings.ToLower(text), To: to, Known: known}
	if g.seen[key] == nil {
		g.seen[key] = &Value{Field: field, Text: clip(text, 200), To: to, Known: known}
		g.values = append(g.values, g.seen[key])
	}
	g.seen[key].Count++
}

func (g *glossary) priority(text string) model.Priority {
	known := cmp.Or(g.chosenPriorities[valueKey(text)], priorityWords(text))
	priority := cmp.Or(known, model.PriorityMedium)
	g.count(Priority, text, string(priority), known != "")
	return priority
}

var isNobody = among("unassigned, none, nobody, -, sin asignar, não atribuído, nicht zugewiesen, non assigné, non attribué")

// agent returns the first agent that any of the names stands for, and the names that stand for none.
func (g *glossary) agent(field Field, names []string) (first model.Named, strangers []string) {
	for _, name := range names {
		to, chosen := choice(g.options.Agents, name)
		if !chosen {
			if to = strings.TrimPrefix(name, "@"); isNobody(name) {
				continue
			}
		}
		agent, found := g.agents[strings.ToLower(to)]
		g.count(field, name, agent.Name, found || chosen)
		if first = cmp.Or(first, agent); !found {
			strangers = append(strangers, name)
		}
	}
	return first, strangers
}
