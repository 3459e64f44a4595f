package model

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// checkSetupInputs tidies the entries. One may begin with "..", since a workspace in a subfolder often shares the lock file at the top.
func checkSetupInputs(inputs Strings) error {
	for i, input := range inputs {
		input = strings.TrimSpace(input)
		inputs[i] = input
		switch {
		case input == "" || filepath.IsAbs(input) || strings.HasPrefix(input, "/") || strings.HasPrefix(input, "~/"):
			return FieldErrorf("setupInputs", "has %q, and takes only paths from the workspace's folder, such as package-lock.json.", OneLine(input, 100))
		case strings.HasPrefix(input, "!"):
			return FieldErrorf("setupInputs", "has %q, and cannot leave files out. Name those on which the set-up depends.", OneLine(input, 100))
		case !doublestar.ValidatePattern(filepath.ToSlash(input)):
			return FieldErrorf("setupInputs", "has %q, which is no pattern: a bracket or a brace is not closed.", OneLine(input, 100))
		}
	}
	return nil
}

// UsualSetupInputs returns the files on which a set-up command depends, if all that it runs are installs of known package managers.
func UsualSetupInputs(command string) Strings {
	inputs := Strings{}
	for part := range strings.SplitSeq(command, "&&") {
		more := inputsOfInstall(strings.Fields(part))
		if more == nil {
			return Strings{}
		}
		for _, input := range more {
			if !slices.Contains(inputs, input) {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}

func inputsOfInstall(words []string) []string {
	if strings.ContainsAny(strings.Join(words, " "), ";|$`") {
		return nil
	}
	// An option with a value of its own may name another folder, and leaves a word over.
	words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") && !strings.Contains(word, "=") })
	// Prisma's client is generated from its schema as it is installed.
	node := []string{"**/package.json", ".npmrc", ".nvmrc", "patches", "**/*.prisma"}
	switch strings.Join(words, " ") {
	case "npm ci", "npm install", "npm i":
		return append([]string{"package-lock.json", "npm-shrinkwrap.json"}, node...)
	case "pnpm install", "pnpm i":
		return append([]string{"pnpm-lock.yaml", "pnpm-workspace.yaml", ".pnpmfile.cjs"}, node...)
	case "yarn install", "yarn":
		return append([]string{"yarn.lock", ".yarnrc", ".yarnrc.yml", ".yarn"}, node...)
	case "bun install":
		return append([]string{"bun.lock", "bun.lockb", "bunfig.toml"}, node...)
	case "uv sync":
		return []string{"uv.lock", "uv.toml", "**/pyproject.toml", ".python-version"}
	case "poetry install":
		return []string{"poetry.lock", "poetry.toml", "**/pyproject.toml", ".python-version"}
	case "python venv .venv", "python3 venv .venv":
		return []string{".python-version"}
	case "pip install requirements.txt", ".venv/bin/pip install requirements.txt":
		return []string{"requirements*.txt", "requirements", "constraints*.txt"}
	case "bundle install":
		return []string{"Gemfile", "Gemfile.lock", "*.gemspec", ".bundle", ".ruby-version"}
	case "composer install":
		return []string{"composer.json", "composer.lock"}
	case "go mod download":
		return []string{"**/go.mod", "**/go.sum", "go.work", "go.work.sum"}
	case "cargo fetch":
		return []string{"Cargo.lock", "**/Cargo.toml"}
	}
	return nil
}
