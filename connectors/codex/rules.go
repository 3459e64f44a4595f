package codex

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/agentco/agentco/connectors/project"
)

func ruleFiles(folder string) []string {
	names, _ := fs.Glob(os.DirFS(folder), "*.rules")
	return names
}

// copyRestrictingRules copies the rules that forbid a command or ask about it.
// One that allows a command would also let it out of the sandbox.
func copyRestrictingRules(kept *strings.Builder, folder string) error {
	for _, name := range ruleFiles(folder) {
		path := filepath.Join(folder, name)
		text, err := project.Read(path)
		if err != nil {
			return err
		}
		rules, err := restrictingRules(name, string(text))
		if err != nil {
			return project.Unreadable(path, err)
		}
		kept.WriteString(rules)
	}
	return nil
}

// restrictingRules takes a file of rules, which is a Starlark program. Only
// plain calls are understood, since anything else could compute a decision.
func restrictingRules(name, text string) (string, error) {
	file, err := (&syntax.FileOptions{}).Parse(name, text, 0)
	if err != nil {
		return "", err
	}
	var kept strings.Builder
	for _, statement := range file.Stmts {
		rule, decision, err := plainCall(statement)
		if err != nil {
			return "", fmt.Errorf("line %d: %w", syntax.Start(statement).Line, err)
		}
		if slices.Contains([]string{"forbidden", "prompt", "deny"}, decision) {
			kept.WriteString(rule + "\n")
		}
	}
	return kept.String(), nil
}

var errNotPlain = errors.New("it is not a call with named arguments that are texts or lists")

// plainCall writes a call out again, and returns its argument "decision".
func plainCall(statement syntax.Stmt) (source, decision string, err error) {
	expression, ok := statement.(*syntax.ExprStmt)
	if !ok {
		return "", "", errNotPlain
	}
	if _, comment := expression.X.(*syntax.Literal); comment {
		return "", "", nil
	}
	call, ok := expression.X.(*syntax.CallExpr)
	if !ok {
		return "", "", errNotPlain
	}
	function, ok := call.Fn.(*syntax.Ident)
	if !ok {
		return "", "", errNotPlain
	}
	var arguments []string
	for _, argument := range call.Args {
		named, ok := argument.(*syntax.BinaryExpr)
		if !ok || named.Op != syntax.EQ {
			return "", "", errNotPlain
		}
		value, err := plainValue(named.Y)
		if err != nil {
			return "", "", err
		}
		key := named.X.(*syntax.Ident).Name
		if key == "decision" {
			decision = strings.Trim(value, `"`)
		}
		arguments = append(arguments, key+"="+value)
	}
	return function.Name + "(" + strings.Join(arguments, ", ") + ")", decision, nil
}

func plainValue(value syntax.Expr) (string, error) {
	switch value := value.(type) {
	case *syntax.Literal:
		if text, ok := value.Value.(string); ok {
			return syntax.Quote(text, false), nil
		}
	case *syntax.ParenExpr:
		return plainValue(value.X)
	case *syntax.ListExpr:
		items := make([]string, len(value.List))
		for i, item := range value.List {
			text, err := plainValue(item)
			if err != nil {
				return "", err
			}
			items[i] = text
		}
		return "[" + strings.Join(items, ", ") + "]", nil
	}
	return "", errNotPlain
}
