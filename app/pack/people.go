package pack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db/model"
)

// isCLI reports a kind of connector that needs no command, and so is one that a package may name.
func isCLI(kind string) bool {
	_, found := catalog.Find(kind)
	return found && strings.HasSuffix(kind, "_local")
}

func (r *reader) agents() {
	vendor, managers := r.vendorSection("agents", agentKind), map[*item]*item{}
	for _, it := range r.items[agentKind] {
		value := it.Get("reportsTo")
		manager, external := r.find(agentKind, it, value)
		managers[it] = manager
		if manager == nil && !external {
			value.Refuse("%s reports to %q, and the package has no such agent. Give the slug of one, or null.", it.name, value.Text())
		}
	}
	depths := map[*item]int{}
	for _, it := range r.items[agentKind] {
		depths[it] = depthOf(it, managers)
	}
	slices.SortStableFunc(r.items[agentKind], func(a, b *item) int { return depths[a] - depths[b] })
	for _, it := range r.items[agentKind] {
		part := partOf(it, model.AgentFields{
			Name: it.name, Title: line(it.Get("title").Text()), Role: it.Get("role").Text(), Instructions: r.instructions(it),
			Capabilities: cmp.Or(it.Get("description").Prose(), it.Get("capabilities").Prose()),
		})
		if manager := managers[it]; manager != nil {
			part.Fields.ReportsTo = &manager.File
		}
		readSettings(it, &part.Fields)
		part.Origin.Needs = requirements(it)
		r.adapter(&part, vendor(it))
		r.contents.Agents = append(r.contents.Agents, part)
	}
}

// readSettings reads what agentSettings writes.
func readSettings(it *item, a *model.AgentFields) {
	number := func(key string) *int64 { return whole(it.own(key).Number()) }
	if it.own("readOnly").Bool(false) {
		a.Autonomy = connectors.ReadOnly
	}
	if it.own("paused").Bool(false) {
		a.Status = model.AgentPaused
	}
	if fallback := it.own("fallback"); isCLI(fallback.Text()) {
		a.FallbackConnectorID, a.FallbackModel = new(fallback.Text()), it.own("fallbackModel").Text()
	} else if fallback.Given() {
		fallback.Refuse("fallback is %.60q, and must be an agent CLI, such as codex_local.", fallback.Text())
	}
	a.BudgetMonthlyUSD, a.BudgetMonthlyTokens = it.own("budgetMonthlyUsd").Number(), number("budgetMonthlyTokens")
	a.Effort, a.Concurrency, a.AutoResume = it.own("effort").Text(), model.OrZero(number("concurrency")), it.own("autoResume").Bool(false)
	a.TimeLimitSeconds, a.IdleLimitSeconds = model.OrZero(number("timeLimitSeconds")), model.OrZero(number("idleLimitSeconds"))
	a.SessionMaxRuns, a.SessionMaxTokens, a.SessionMaxAgeHours = number("sessionMaxRuns"), number("sessionMaxTokens"), number("sessionMaxAgeHours")
}

// depthOf counts an agent's managers, and refuses a cycle among them.
func depthOf(it *item, managers map[*item]*item) int {
	chain := []*item{it}
	for next := managers[it]; next != nil && len(chain) <= model.MaxDepth; next = managers[next] {
		if at := slices.Index(chain, next); at >= 0 {
			var cycle []string
			for _, member := range append(chain[at:], next) {
				cycle = append(cycle, member.slug)
			}
			next.Get("reportsTo").Refuse("the reporting lines make a cycle: %s. Set one reportsTo to null.", strings.Join(cycle, " → "))
			break
		}
		chain = append(chain, next)
	}
	return len(chain)
}

// instructions include the other markdown files of an agent's folder, to which its own refers.
func (r *reader) instructions(it *item) string {
	sections := []string{it.Body}
	for _, name := range r.beside[it.File] {
		if below := strings.TrimPrefix(name, path.Dir(it.File)+"/"); !strings.EqualFold(path.Ext(name), ".md") {
			r.warn("%s is left out, since an agent has only markdown instructions. A skill can have other files.", name)
		} else if body := r.parse(name, frontmatter.ParseText).Body; body != "" {
			sections = append(sections, "## "+below, body)
		}
	}
	return strings.TrimSpace(strings.Join(sections, "\n\n"))
}

func (r *reader) adapter(part *model.Part[model.AgentFields], vendor frontmatter.Value) {
	adapter := vendor.Get("adapter")
	var config []frontmatter.Value
	if adapter.IsMap() {
		config, part.Fields.Model = adapter.Get("config").Pairs(), adapter.Get("config").Get("model").Text()
		adapter = adapter.Get("type")
	}
	if kind := strings.ReplaceAll(strings.ToLower(adapter.Text()), "-", "_"); kind == "" || isCLI(kind) {
		part.Fields.ConnectorID = kind
	} else {
		part.Fields.Model, part.Fields.Effort, part.Origin.Adapter = "", "", kind
		r.warn("%s: %s gets the default connector, since a package can name only an agent CLI and %.60s is not one that Agentco has.", adapter.Place(), part.Fields.Name, kind)
	}
	var ignored []string
	for _, setting := range slices.Concat(config, vendor.Pairs()) {
		if !slices.Contains([]string{"model", "adapter", "inputs"}, strings.ToLower(setting.Key)) {
			ignored = append(ignored, setting.Key)
		}
	}
	for _, input := range vendor.Get("inputs").Get("env").Pairs() {
		need := model.Need{Name: input.Key}
		if input.IsMap() {
			need.Plain, need.Optional = strings.EqualFold(input.Get("kind").Text(), "plain"), strings.EqualFold(input.Get("requirement").Text(), "optional")
			if input.Get("default").Text() != "" {
				ignored = append(ignored, "the default of "+input.Key)
			}
		}
		part.Origin.Needs = append(slices.DeleteFunc(part.Origin.Needs, func(other model.Need) bool { return other.Name == need.Name }), need)
	}
	if len(ignored) > 0 {
		r.warn("%s: a package sets no command, permission or variable, so %s does not get: %s.", vendor.Place(), part.Fields.Name, strings.Join(ignored, ", "))
	}
}

func (r *reader) teams() {
	for _, it := range r.items[teamKind] {
		part := partOf(it, model.TeamFields{Name: it.name, Description: description(it), ManagerAgentID: r.key(agentKind, it, it.Get("manager"))})
		for _, value := range it.Get("includes").Words() {
			switch member := r.included(it, value); {
			case member == nil:
			case member.kind == agentKind:
				part.Fields.AgentIDs = append(part.Fields.AgentIDs, member.File)
			default:
				part.Origin.Includes = append(part.Origin.Includes, member.kind.path(slugOf(member.slug)))
			}
		}
		r.contents.Teams = append(r.contents.Teams, part)
	}
}

func (r *reader) included(team *item, value frontmatter.Value) *item {
	for _, k := range []kind{agentKind, skillKind, teamKind, projectKind, taskKind} {
		if found, external := r.find(k, team, value); found != nil || external {
			return found
		}
	}
	r.warn("%s: %s is included and is not in the package.", value.Place(), value.Text())
	return nil
}
