package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/agentco/agentco/db/model"
)

// kind says how a flag's text becomes a field's value, and how that is shown.
type kind struct {
	// placeholder stands for the value in help.
	placeholder string
	// parse is called for each use of the flag, with what the uses before it gave.
	parse func(s *session, text string, sofar any) (any, error)
	// show is given a value that is not null. Without it, the value is shown as it is.
	show func(s *session, value any) string
}

func simple(placeholder string, parse func(string) (any, error)) kind {
	return kind{placeholder: placeholder, parse: func(_ *session, text string, _ any) (any, error) { return parse(text) }}
}

func word(placeholder string) kind {
	return simple(placeholder, func(text string) (any, error) { return text, nil })
}

// prose is text that can also come from standard input.
func prose() kind {
	return simple("text", func(text string) (any, error) { return orStdin(text) })
}

// optional makes the empty text null.
func optional(k kind) kind {
	parse := k.parse
	k.parse = func(s *session, text string, sofar any) (any, error) {
		if text == "" {
			return nil, nil
		}
		return parse(s, text, sofar)
	}
	return k
}

// several makes a list of a flag that is repeated, or has commas.
func several(k kind) kind {
	return kind{
		placeholder: k.placeholder + "s",
		parse: func(s *session, text string, sofar any) (any, error) {
			items, _ := sofar.([]any)
			for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
				item, err := k.parse(s, strings.TrimSpace(part), nil)
				if err != nil {
					return nil, err
				}
				items = append(items, item)
			}
			return append([]any{}, items...), nil
		},
		show: func(s *session, value any) string { return k.displayAll(s, value, ", ") },
	}
}

// part is one field of an object, whose other fields have flags of their own.
func part(name string, k kind) kind {
	return kind{
		placeholder: k.placeholder,
		parse: func(s *session, text string, sofar any) (_ any, err error) {
			whole, ok := sofar.(record)
			if !ok {
				whole = record{}
			}
			whole[name], err = k.parse(s, text, whole[name])
			return whole, err
		},
		show: func(s *session, value any) string {
			whole, _ := value.(map[string]any)
			return k.display(s, whole[name])
		},
	}
}

func (k kind) display(s *session, value any) string {
	switch {
	case value == nil:
		return ""
	case k.show != nil:
		return k.show(s, value)
	}
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func (k kind) displayAll(s *session, value any, separator string) string {
	items, _ := value.([]any)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = k.display(s, item)
	}
	return strings.Join(texts, separator)
}

const switchPlaceholder = "bool"

func onOff() kind {
	k := simple(switchPlaceholder, func(text string) (any, error) {
		on, err := strconv.ParseBool(text)
		return on, expected(err, text, "true or false")
	})
	k.show = func(_ *session, value any) string { return map[any]string{true: "yes"}[value] }
	return k
}

func yesNo() kind {
	return kind{show: func(_ *session, value any) string { return map[any]string{true: "yes", false: "no"}[value] }}
}

// lineNumber is 0 for none.
func lineNumber() kind {
	k := number()
	k.show = func(s *session, value any) string { return strings.TrimPrefix(kind{}.display(s, value), "0") }
	return k
}

func number() kind {
	return simple("number", func(text string) (any, error) {
		n, err := strconv.ParseInt(text, 10, 64)
		return n, expected(err, text, "a whole number")
	})
}

// dollars is a limit, and null for none.
func dollars() kind {
	k := optional(simple("dollars", func(text string) (any, error) { return amountOf(text) }))
	k.show = func(s *session, value any) string { return "$" + kind{}.display(s, value) }
	return k
}

func amountOf(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if math.IsNaN(n) || math.IsInf(n, 0) {
		err = strconv.ErrRange
	}
	return n, expected(err, text, "an amount, such as 20 or 2.50")
}

// seconds is a duration that the API counts in seconds.
func seconds() kind {
	k := simple("duration", func(text string) (any, error) {
		d, err := time.ParseDuration(text)
		if d%time.Second != 0 {
			err = strconv.ErrRange
		}
		return int64(d.Seconds()), expected(err, text, "a duration in whole seconds, with its unit, such as 90s, 30m or 4h")
	})
	k.show = func(_ *session, value any) string {
		n, _ := value.(float64)
		return shortDuration(time.Duration(n) * time.Second)
	}
	return k
}

func expected(err error, text, what string) error {
	if err == nil {
		return nil
	}
	return usagef("%q is not %s.", text, what)
}

func folder() kind {
	return simple("folder", func(text string) (any, error) {
		if text == "" {
			return text, nil
		}
		return filepath.Abs(text)
	})
}

// sandboxPath is made absolute, unless it begins with a ~ that the shell has left, as it does after a comma.
func sandboxPath() kind {
	return simple("path", func(text string) (any, error) {
		if text == "" || text == "~" || strings.HasPrefix(text, "~/") {
			return text, nil
		}
		return filepath.Abs(text)
	})
}

// program is a path, or a name on the caller's PATH.
func program() kind {
	return simple("program", func(text string) (any, error) {
		if text == "" {
			return text, nil
		}
		if filepath.Base(text) != text {
			return filepath.Abs(text)
		}
		path, err := exec.LookPath(text)
		if err != nil {
			return nil, model.Errorf(model.Invalid, "%q is not on PATH. Give the program's path.", text)
		}
		return path, nil
	})
}

// argv is a program with its arguments, which follow "--".
func argv() kind {
	argument := kind{show: func(_ *session, value any) string {
		text := fmt.Sprint(value)
		if text == "" || strings.ContainsAny(text, " \t\n\"'") {
			return strconv.Quote(text)
		}
		return text
	}}
	return kind{show: func(s *session, value any) string { return argument.displayAll(s, value, " ") }}
}

// reference is the name, key or id of another record.
func reference(name string) kind {
	return kind{
		placeholder: name,
		parse:       func(s *session, text string, _ any) (any, error) { return s.idOf(name, text) },
		show:        func(s *session, value any) string { return s.label(name, fmt.Sprint(value)) },
	}
}

func link(name string) kind { return optional(reference(name)) }

// variables changes a connector's variables, one with each use of the flag.
func variables(placeholder string, parse func(text string) (name string, value any, err error)) kind {
	return kind{placeholder: placeholder, parse: func(_ *session, text string, sofar any) (any, error) {
		changes, ok := sofar.(record)
		if !ok {
			changes = record{}
		}
		name, value, err := parse(text)
		changes[name] = value
		return changes, err
	}}
}

func binding() kind {
	return variables("NAME[=value]", func(text string) (string, any, error) {
		name, value, given := strings.Cut(text, "=")
		if !given {
			value, given = os.LookupEnv(name)
			if !given {
				// The name is not repeated: it may be a pasted secret.
				return "", nil, model.Errorf(model.Invalid, "no variable of that name is set here. Export it first, or write NAME=value.")
			}
		}
		return name, value, nil
	})
}

func unbinding() kind {
	return variables("NAME", func(text string) (string, any, error) { return text, nil, nil })
}

func instant() kind {
	return kind{show: func(_ *session, value any) string { return localTime(model.Time(fmt.Sprint(value))) }}
}

// sentence is the app's own words.
func sentence() kind {
	return kind{show: func(_ *session, value any) string {
		if waiting, ok := value.(map[string]any); ok {
			value = waiting["text"]
		}
		return withLocalTimes(fmt.Sprint(value))
	}}
}

// quantity is a number that may start with $, or end in k or M.
func quantity(placeholder string) kind {
	return simple(placeholder, func(text string) (any, error) {
		digits := strings.NewReplacer("k", "e3", "K", "e3", "m", "e6", "M", "e6").Replace(strings.TrimPrefix(text, "$"))
		value, err := strconv.ParseFloat(digits, 64)
		if !(value >= 0 && value < 1e18) {
			err = cmp.Or(err, strconv.ErrRange)
		}
		return value, expected(err, text, "an amount of 0 or more, such as 12.50 or 2M")
	})
}

// percentOrNone is a whole number that may end in %, or null for "none".
func percentOrNone() kind {
	return simple("percent", func(text string) (any, error) {
		if text == "none" {
			return nil, nil //nolint:nilnil // This is JSON's null.
		}
		value, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(text, "%")))
		return value, expected(err, text, "a whole percentage such as 80%, or none")
	})
}

// quota shows the windows of a subscription.
func quota() kind {
	return several(kind{show: func(_ *session, value any) string {
		window, _ := value.(map[string]any)
		used, _ := window["usedPercent"].(float64)
		reset, _ := time.Parse(time.RFC3339, record(window).text("resetAt"))
		return withLocalTimes(fmt.Sprintf("%s: %.0f%% until %s", record(window).text("name"), used, model.At(reset)))
	}})
}
