package quickstart

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyACheckThatCanPassIsProposed(t *testing.T) {
	node := func(lockfile, script string) map[string]string {
		return map[string]string{lockfile: "", "package.json": `{"scripts": {"test": "` + script + `"}}`}
	}
	for name, c := range map[string]struct {
		files        map[string]string
		setup, check string
	}{
		"go":                       {map[string]string{"go.mod": ""}, "", "go test ./..."},
		"npm":                      {node("package-lock.json", "vitest run"), "npm ci", "npm test"},
		"pnpm":                     {node("pnpm-lock.yaml", "jest"), "pnpm install --frozen-lockfile", "pnpm test"},
		"a tool that is missing":   {map[string]string{"Cargo.toml": ""}, "", ""},
		"no lockfile":              {node("README.md", "jest"), "", ""},
		"the script of npm init":   {node("package-lock.json", "echo Error: no test specified && exit 1"), "", ""},
		"a script that never ends": {node("package-lock.json", "jest --watchAll"), "", ""},
		"a broken package.json":    {map[string]string{"package-lock.json": "", "package.json": "{"}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, text := range c.files {
				require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
			}
			setup, check := detectCheck(dir, func(program string) bool { return program != "cargo" })
			require.Equal(t, [2]string{c.setup, c.check}, [2]string{setup, check})
		})
	}
}

func TestAProjectWithInstallScriptsGetsNoSetupInputs(t *testing.T) {
	for file, c := range map[string]struct {
		script string
		has    bool
	}{
		"package.json":                      {`"postinstall": "node build.js"`, true},
		"packages/web/package.json":         {`"prepare": "tsc"`, true},
		"app/package.json":                  {`}, "dependencies": {"lib": "file:../lib"`, true},
		"tools/package.json":                {`"prepare": "husky"`, false},
		"node_modules/esbuild/package.json": {`"postinstall": "node install.js"`, false},
	} {
		dir := t.TempDir()
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(`{"scripts": {`+c.script+`}}`), 0o600))
		require.Equal(t, c.has, installsOwnFiles(dir), file)
	}
}
