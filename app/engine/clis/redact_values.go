package clis

import (
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file decides which values are removed from output. The person says so of
// a named secret. A variable may be a key or an ordinary setting, and is judged by
// its name and its value: see redact_guess.go.

// namedValue is a text to remove, with the name that shows in its place.
type namedValue struct{ name, value string }

// secretsOfNamed returns a named secret, whatever it looks like, and the credentials inside it.
func secretsOfNamed(name, value string) []namedValue {
	return append([]namedValue{{name, value}}, credentialsIn(name, value)...)
}

// secretsOfWebhook is for a webhook's signing secret or its address. An address
// that is only a host, such as that of a server on this computer, stays readable.
func secretsOfWebhook(value string) []namedValue {
	if address, err := url.Parse(value); err == nil && address.Host != "" && address.RequestURI() == "/" && !looksLikeKey(value) {
		return nil
	}
	return secretsOfNamed("webhook", value)
}

// secretsOfVariable is for a variable that the app inherited. Most of those are
// settings, so one is a secret only if its name or its value says so.
func secretsOfVariable(name, value string) []namedValue {
	inside := credentialsIn(name, value)
	if isJSON(value) || isExistingPath(value) || !isKey(name, value) {
		return inside
	}
	return append([]namedValue{{name, value}}, inside...)
}

// secretsOfConnectorVariable is for a variable that the person gave a connector.
// Many of those are keys, so one is a secret unless it is plainly a setting.
func secretsOfConnectorVariable(name, value string) []namedValue {
	if isJSON(value) || isExistingPath(value) || isSetting(name, value) {
		return secretsOfVariable(name, value)
	}
	return secretsOfNamed(name, value)
}

func isJSON(value string) bool {
	value = strings.TrimSpace(value)
	return (strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")) && json.Valid([]byte(value))
}

// isExistingPath also takes a list of paths, by its first.
func isExistingPath(value string) bool {
	if !filepath.IsAbs(value) {
		return false
	}
	_, err := os.Stat(filepath.SplitList(value)[0])
	return err == nil
}

var (
	// addressPassword reaches to the last "@", since people write passwords with "@" or "/" in them unescaped.
	addressPassword = lazyPattern(`(\w+)://([^\s:/@]*):(\S+)@`)
	// driverPassword is for the addresses of MySQL's driver for Go and of Oracle's for Java, which have no "://" before it.
	driverPassword = lazyPattern(`^[^\s:/@]+:(\S+)@(?:tcp|unix)\(|^jdbc:oracle:\w+:[^\s:/@]+/(\S+)@`)
	address        = lazyPattern(`\w+://\S+`)
	// assignment is "name=value" in a query, a connection string or a list of options.
	assignment    = lazyPattern(`([\w.-]+) ?= ?("[^"]*"|'[^']*'|[^\s;&,]+)`)
	authorization = lazyPattern(`(?i)\b(?:Bearer|Basic) +([\w.~+/=-]{8,})`)
)

// lazyPattern compiles at the first use, which keeps every command's start short.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// credentialsIn returns the parts of a value that a program may print on their
// own: the password of an address, a token in its path, a key in JSON.
func credentialsIn(name, value string) (found []namedValue) {
	if isJSON(value) {
		var parsed any
		_ = json.Unmarshal([]byte(value), &parsed)
		for _, secret := range credentialsInJSON("", parsed) {
			found = append(found, namedValue{name + " key", secret.value})
		}
		return found
	}
	add := func(kind, text string) {
		found = append(found, namedValue{name + " " + kind, text})
		for _, decode := range []func(string) (string, error){url.PathUnescape, url.QueryUnescape} {
			if decoded, err := decode(text); err == nil && decoded != text {
				found = append(found, namedValue{name + " " + kind, decoded})
			}
		}
	}
	for _, password := range passwordsIn(value) {
		add("password", password)
	}
	for _, match := range address().FindAllString(value, -1) {
		for _, piece := range strings.FieldsFunc(match, func(r rune) bool { return strings.ContainsRune("/:@?&=#", r) }) {
			if looksLikeKey(piece) {
				add("key", piece)
			}
		}
	}
	for _, match := range assignment().FindAllStringSubmatch(value, -1) {
		if text := strings.Trim(match[2], `"'`); namesKey(match[1]) && !isSwitch(text) && !isPlaceholder(text) && !isExistingPath(text) {
			add("key", text)
		}
	}
	for _, match := range authorization().FindAllStringSubmatch(value, -1) {
		add("key", match[1])
	}
	return found
}

// passwordsIn returns the passwords of the addresses in a value, as they are written there.
func passwordsIn(value string) (passwords []string) {
	for _, match := range addressPassword().FindAllStringSubmatch(value, -1) {
		scheme, user, password := match[1], match[2], match[3]
		// An "@" may also follow the host, as in a query or in a second address.
		first, _, _ := strings.Cut(password, "@")
		for _, candidate := range slices.Compact([]string{password, first}) {
			// In postgres://postgres:postgres@localhost the password is an ordinary word, and guards nothing.
			if candidate != user && !strings.HasPrefix(scheme, candidate) && !isPlaceholder(candidate) {
				passwords = append(passwords, candidate)
			}
		}
	}
	if match := driverPassword().FindStringSubmatch(value); match != nil && !isPlaceholder(match[1]+match[2]) {
		passwords = append(passwords, match[1]+match[2])
	}
	return passwords
}

// credentialsInJSON judges each string as if it were a variable with the name of its field.
func credentialsInJSON(field string, value any) (found []namedValue) {
	switch value := value.(type) {
	case string:
		return secretsOfVariable(field, value)
	case []any:
		for _, item := range value {
			found = append(found, credentialsInJSON(field, item)...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			found = append(found, credentialsInJSON(name, value[name])...)
		}
	}
	return found
}
