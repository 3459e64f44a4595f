package clis

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/forge"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db/model"
)

// inherited is the app's environment without PATH, Agentco's own variables, gh's tokens, and
// the providers' keys and addresses. Every program lacks those of every CLI,
// since an agent may start any of them.
func inherited() []string {
	withheld := append(ProviderKeys(), forge.TokenVariables...)
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return name == "PATH" || strings.HasPrefix(name, model.OwnPrefix) || slices.Contains(withheld, name)
	})
}

// ProviderKeys names the variables that reach a program only when they are
// bound: the providers' keys, and what says where a key is sent.
func ProviderKeys() (names []string) {
	for _, connector := range catalog.All() {
		names = append(names, connector.Describe().Provider.Withheld()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ProviderVariablesSet names the providers' variables that this process has, settings included.
func ProviderVariablesSet() []string {
	names := ProviderKeys()
	for _, connector := range catalog.All() {
		names = append(names, connector.Describe().Provider.Settings...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return os.Getenv(name) == "" })
}

// GatewayWithoutKey says why a run must not start, if it would send the person's
// login to a gateway because the gateway's key was withheld from it.
func GatewayWithoutKey(c model.Connector, req connectors.Request) (cause, fix string) {
	connector, _ := catalog.Find(c.Kind)
	finder, ok := connector.(connectors.GatewayFinder)
	if !ok {
		return "", ""
	}
	file, keys := finder.GatewayWithoutKey(req)
	if file == "" {
		return "", ""
	}
	for _, key := range keys {
		if os.Getenv(key) != "" {
			cause = fmt.Sprintf("%s sends %s to a gateway, and %s is set but not bound, so the gateway would get your own login instead.", file, c.Name, key)
			return cause, fmt.Sprintf("Run \"agentco connector edit %s --env %s\"", c.ID, key)
		}
	}
	return "", ""
}

// KeyWithoutGateway says why a run must not start, if it would send a gateway's
// key to the vendor because the gateway's address was withheld from it.
func KeyWithoutGateway(c model.Connector, req connectors.Request) (cause, fix string) {
	provider := Describe(c.Kind).Provider
	if slices.ContainsFunc(provider.Routes, func(name string) bool { return req.Program.Getenv(name) != "" }) {
		return "", ""
	}
	address := slices.IndexFunc(provider.Routes, func(name string) bool { return strings.HasSuffix(name, "_BASE_URL") && os.Getenv(name) != "" })
	// A key belongs to that address if it is set beside it, or is of the kind that only gateways take.
	key := slices.IndexFunc(provider.Keys, func(name string) bool {
		bound := req.Program.Getenv(name)
		return bound != "" && (bound == os.Getenv(name) || strings.HasSuffix(name, "_AUTH_TOKEN"))
	})
	if address < 0 || key < 0 {
		return "", ""
	}
	cause = fmt.Sprintf("%s is bound, and %s is set but not bound, so the gateway's key would go to the vendor.", provider.Keys[key], provider.Routes[address])
	return cause, fmt.Sprintf("Run \"agentco connector edit %s --env %s\"", c.ID, provider.Routes[address])
}
