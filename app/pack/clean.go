package pack

import (
	"context"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
)

// cleaner returns what takes out of a text the secrets and the paths of this computer that someone has written there.
func cleaner(ctx context.Context, e *engine.Engine, c model.Package) (func(string) string, error) {
	agents, err := model.All(func(page model.Page) (model.List[model.Agent], error) {
		return e.Store.Agents(ctx, c.Company.Key, page)
	})
	if err != nil {
		return nil, err
	}
	var holders []model.Run
	for _, agent := range agents {
		holders = append(holders, model.Run{AgentID: &agent.ID, ConnectorID: agent.ConnectorID})
	}
	connectors, err := model.All(func(page model.Page) (model.List[model.Connector], error) { return e.Store.Connectors(ctx, page) })
	if err != nil {
		return nil, err
	}
	for _, connector := range connectors {
		holders = append(holders, model.Run{ConnectorID: connector.ID})
	}
	redactor, err := e.CLIs.RedactorOf(ctx, holders...)
	if err != nil {
		return nil, err
	}
	workspaces, err := model.All(func(page model.Page) (model.List[model.Workspace], error) {
		return e.Store.Workspaces(ctx, c.Company.Key, page)
	})
	if err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir()
	places := map[string]string{string(e.Home): "$AGENTCO_HOME", home: "~"}
	for _, w := range workspaces {
		places[w.LocalPath], places[w.RealPath] = ".", "."
	}
	var patterns []string
	for _, place := range slices.Backward(slices.Sorted(maps.Keys(places))) {
		if len(place) > len(`C:\`) {
			patterns = append(patterns, regexp.QuoteMeta(place))
		}
	}
	paths := regexp.MustCompile(`(^|[^\w.-])(` + strings.Join(patterns, "|") + `)([\w-]*)`)
	return func(text string) string {
		text = redactor.Replace(text)
		if !utf8.ValidString(text) || !strings.ContainsAny(text, `/\`) {
			return text
		}
		return paths.ReplaceAllStringFunc(text, func(match string) string {
			if parts := paths.FindStringSubmatch(match); parts[3] == "" {
				return parts[1] + places[parts[2]]
			}
			return match
		})
	}, nil
}

// cleanAll applies clean to every text within a value, so that a field which is added later is not missed.
func cleanAll(value reflect.Value, clean func(string) string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(clean(value.String()))
	case reflect.Pointer:
		cleanAll(value.Elem(), clean)
	case reflect.Struct:
		for _, field := range value.Fields() {
			cleanAll(field, clean)
		}
	case reflect.Slice:
		if content, ok := reflect.TypeAssert[[]byte](value); ok {
			value.SetBytes([]byte(clean(string(content))))
			return
		}
		for i := range value.Len() {
			cleanAll(value.Index(i), clean)
		}
	default:
	}
}
