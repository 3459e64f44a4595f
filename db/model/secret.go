package model

import (
	"regexp"
	"strings"
	"sync"
)

// Secret is the name of a value that is kept outside the database.
type Secret struct {
	Record
	Name     string    `json:"name"`
	Bindings []Binding `json:"bindings" db:"-"`
}

// Binding gives a secret to an agent's or a connector's runs.
type Binding struct {
	Secret      string  `json:"secret" doc:"The secret's name."`
	Variable    string  `json:"variable" doc:"The environment variable that holds it."`
	AgentID     *string `json:"agentId"`
	ConnectorID *string `json:"connectorId"`
	HolderName  string  `json:"holderName" doc:"The name of that agent or connector."`
}

// Holder is an agent or a connector: one of the ids is set.
type Holder struct{ AgentID, ConnectorID string }

var (
	secretName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]{0,63}$`) })
	variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })
)

// OwnPrefix starts the names of the variables that Agentco sets.
const OwnPrefix = "AGENTCO_"

// CheckSecretName refuses a name without repeating it: it may be a pasted NAME=secret.
func CheckSecretName(name string) error {
	if !secretName().MatchString(name) {
		return FieldErrorf("name", `must be 1 to 64 letters, digits, "_", "-" and ".", and cannot start with "-" or ".".`)
	}
	return nil
}

// CheckVariable is the same for the name of a variable that is to be bound.
func CheckVariable(field, name string) error {
	switch {
	case !variableName().MatchString(name):
		return ErrorAt(field, "may have only letters, digits and underscores, and cannot start with a digit.",
			Errorf(Invalid, "%s: a variable's name may have only letters, digits and underscores, and cannot start with a digit.", field))
	case strings.HasPrefix(strings.ToUpper(name), OwnPrefix):
		return ErrorAt(field, "cannot start with "+OwnPrefix+", since Agentco sets those variables.",
			Errorf(Invalid, "%s: %s cannot be bound, since Agentco sets the variables that start with %s.", field, name, OwnPrefix))
	}
	return nil
}
