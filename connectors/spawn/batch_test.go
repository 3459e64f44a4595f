package spawn

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const npmHead = "@ECHO off\nGOTO start\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n:start\nSETLOCAL\nCALL :find_dp0\n"

const npmScript = npmHead + `
IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" --no-warnings=DEP0040 "%dp0%\node_modules\@a\cli\main.js" %*
`

const pnpmScript = `@SETLOCAL
@IF NOT DEFINED NODE_PATH (
  @SET "NODE_PATH=C:\global\.pnpm\node_modules"
) ELSE (
  @SET "NODE_PATH=C:\global\.pnpm\node_modules;%NODE_PATH%"
)
@IF EXIST "%~dp0\node.exe" (
  "%~dp0\node.exe"  "%~dp0\global\cli\main.js" %*
) ELSE (
  @SET PATHEXT=%PATHEXT:;.JS;=;%
  node  "%~dp0\global\cli\main.js" %*
)
`

func TestShimsAreReadAndWrappersAreNot(t *testing.T) {
	for text, want := range map[string]shim{
		npmScript:  {"node", []string{"--no-warnings=DEP0040"}, `node_modules\@a\cli\main.js`},
		pnpmScript: {"node", []string{}, `global\cli\main.js`},
		npmHead + `"%dp0%\..\cli\bin\cli.exe"   %*`: {"", []string{}, `..\cli\bin\cli.exe`},
	} {
		found, ok := parseShim(strings.ReplaceAll(text, "\n", "\r\n"))
		require.True(t, ok, text)
		require.Equal(t, want, found)
	}
	for _, text := range []string{"", npmHead, "@SET PROFILE=work\n" + npmScript, npmScript + "del log\n", `"%~dp0\cli.exe" --safe %*`} {
		_, ok := parseShim(text)
		require.False(t, ok, text)
	}
}

func TestShimGivesWayToItsTargetAndTheNodeBesideIt(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"cli.CMD": npmScript, "cli": npmScript, "node.exe": ""} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
	}
	path, args := skipShim(filepath.Join(dir, "cli.CMD"), []string{"a\n%b%"})
	require.Equal(t, filepath.Join(dir, "node.exe"), path)
	require.Equal(t, []string{"--no-warnings=DEP0040", filepath.Join(dir, "node_modules", "@a", "cli", "main.js"), "a\n%b%"}, args)

	path, _ = skipShim(filepath.Join(dir, "cli"), nil)
	require.Equal(t, filepath.Join(dir, "cli"), path)
	require.True(t, isBatch("cli.bat. ."))
}

func TestOtherBatchFileGetsQuotedArgumentsOrNone(t *testing.T) {
	line, err := batchLine(`C:\R&D\run.cmd`, []string{"--yes", "a&b", "", `C:\x y\`, "k=v"})
	require.NoError(t, err)
	require.Equal(t, `cmd.exe /d /s /c ""C:\R&D\run.cmd" --yes "a&b" "" "C:\x y\\" "k=v""`, line)

	for _, text := range []string{`secret" & more`, "secret%PATH%", "secret!x!", "secret\nmore", "secret\r"} {
		_, err := batchLine("run.cmd", []string{text})
		require.ErrorContains(t, err, "run.cmd is a batch file")
		require.NotContains(t, err.Error(), "secret")
	}
}
