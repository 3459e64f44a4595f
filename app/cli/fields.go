package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/cli/terminal"
)

// field is one field of a record.
type field struct {
	// name is its flag, and its heading. key is its name in the API.
	name, key string
	kind      kind
	// help is empty for a field that has no flag.
	help string
}

// flag keeps what was typed, which can be parsed only once the app can be asked about names.
type flag struct {
	field
	given []string
}

func (f *flag) Set(text string) error { f.given = append(f.given, text); return nil }
func (f *flag) String() string        { return "" }
func (f *flag) Type() string          { return f.kind.placeholder }

// form is a command's flags for some fields.
type form []*flag

func newForm(cmd *cobra.Command, fields ...field) (f form) {
	cmd.Flags().SortFlags = false
	for _, field := range fields {
		if field.help == "" {
			continue
		}
		f = append(f, &flag{field: field})
		if added := cmd.Flags().VarPF(f[len(f)-1], field.name, "", field.help); field.kind.placeholder == switchPlaceholder {
			added.NoOptDefVal = "true"
		}
	}
	return f
}

// fill gives the field with a key the words of the arguments, if there are any.
func (f form) fill(key string, words []string) error {
	if len(words) == 0 {
		return nil
	}
	flag := f[slices.IndexFunc(f, func(flag *flag) bool { return flag.key == key })]
	if len(flag.given) > 0 {
		return usagef("The %s is given twice: as an argument and as --%s.", flag.name, flag.name)
	}
	return flag.Set(strings.Join(words, " "))
}

// body returns the fields that were given, as the API takes them.
func (f form) body(s *session) (body record, err error) {
	body = record{}
	for _, flag := range f {
		for _, text := range flag.given {
			body[flag.key], err = flag.kind.parse(s, text, body[flag.key])
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", flag.name, err)
			}
		}
	}
	return body, nil
}

// explain makes a refusal that opens with a field's key open with its flag.
func (f form) explain(err error) error {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		for _, flag := range f {
			// The API calls the part that --sandbox-hosts sets sandbox.hosts.
			for _, key := range []string{flag.key, strings.Replace(flag.name, flag.key+"-", flag.key+".", 1)} {
				if rest, found := strings.CutPrefix(problem.Detail, key); found && strings.HasPrefix(key, flag.key) && strings.IndexAny(rest, ": [") == 0 {
					problem.Detail = "--" + flag.name + rest
				}
			}
		}
	}
	return err
}

// describe lists the fields of a record that are not empty. It gives nothing
// under JSON, since each name of another record costs a request.
func (s *session) describe(r record, fields []field) string {
	if s.out.JSON {
		return ""
	}
	var rows [][]string
	for _, f := range fields {
		if text := f.kind.display(s, r[f.key]); text != "" {
			rows = append(rows, []string{f.name, text})
		}
	}
	return terminal.Table(rows)
}

// tabulate prints records as a table of some fields, or as the API's list.
func (s *session) tabulate(records []record, columns []field, none string) {
	s.out.Data(record{"items": append([]record{}, records...), "next": nil})
	if s.out.JSON {
		return
	}
	if len(records) == 0 {
		s.out.Remark("%s", none)
		return
	}
	rows := make([][]string, len(records)+1)
	for _, f := range columns {
		rows[0] = append(rows[0], strings.ToUpper(f.name))
		for i, r := range records {
			rows[i+1] = append(rows[i+1], f.kind.display(s, r[f.key]))
		}
	}
	s.out.Text(terminal.Table(rows))
}
