package spawn

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/agentco/agentco/connectors/disk"
)

// Windows runs a batch file through cmd.exe, which reads the arguments again: it cuts them at a line
// break, expands %NAME%, and runs what follows an &. npm installs every CLI behind such a file, its shim.
// So a shim's target is started in its place, and any other batch file gets only arguments that are safe.

func isBatch(path string) bool {
	// Windows ignores dots and spaces at the end of a name.
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return extension == ".cmd" || extension == ".bat"
}

// shim is what a package manager's batch file starts.
type shim struct {
	// interpreter, such as node, is empty if target is a program itself.
	interpreter string
	options     []string
	// target is relative to the shim's folder.
	target string
}

// shimPatterns match the lines that npm, pnpm and Yarn write.
type shimPatterns struct{ filler, interpreter, start *regexp.Regexp }

var shimLines = sync.OnceValue(func() shimPatterns {
	const folder = `(?:%dp0%|%~dp0)\\`
	const noScripts = `SET PATHEXT=%PATHEXT:;\.JS;=;%`
	line := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)^@?(?:` + pattern + `)$`) }
	return shimPatterns{
		filler: line(`|ECHO off|GOTO start|:start|:find_dp0|CALL :find_dp0|SET dp0=%~dp0|EXIT /b(?: %errorlevel%)?|SETLOCAL|ENDLOCAL|` +
			`IF EXIST "` + folder + `\w+\.exe" \(|\) ELSE \(|\)|SET "_prog=` + folder + `\w+\.exe"|` + noScripts +
			`|IF NOT DEFINED NODE_PATH \(|SET "NODE_PATH=[^"]*\\\.pnpm\\[^"]*"`),
		interpreter: line(`SET "_prog=(\w+)"`),
		start: line(`(?:endLocal & goto #_undefined_# 2>NUL \|\| title %COMSPEC% & )?(?:` + noScripts + ` & )?` +
			`(?:(?:"%_prog%"|"` + folder + `\w+\.exe"|(node)) +((?:-[\w=.-]+ +)*))?"` + folder + `([^"%]+)" +%\*`),
	}
})

// parseShim reports false for a batch file that does anything but start its target, such as a person's own wrapper.
func parseShim(text string) (found shim, ok bool) {
	patterns := shimLines()
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if match := patterns.interpreter.FindStringSubmatch(line); match != nil {
			found.interpreter = match[1]
			continue
		}
		if match := patterns.start.FindStringSubmatch(line); match != nil {
			if match[1] != "" {
				found.interpreter = match[1]
			}
			found.options, found.target = strings.Fields(match[2]), match[3]
			continue
		}
		if !patterns.filler.MatchString(line) {
			return shim{}, false
		}
	}
	return found, found.target != ""
}

// skipShims returns the program that a command would start in the end, and its arguments. Any command but a shim comes back as it is.
func skipShims(path string, args []string) (string, []string) {
	// A name without an extension may stand for a batch file.
	if found, err := exec.LookPath(path); err == nil {
		path = found
	}
	// Yarn's shim starts a second one.
	return skipShim(skipShim(path, args))
}

func skipShim(path string, args []string) (string, []string) {
	if !isBatch(path) {
		return path, args
	}
	text, err := disk.ReadFile(path)
	if err != nil {
		return path, args
	}
	found, ok := parseShim(string(text))
	if !ok {
		return path, args
	}
	folder := filepath.Dir(path)
	target := filepath.Join(folder, strings.ReplaceAll(found.target, `\`, "/"))
	if found.interpreter == "" {
		return target, args
	}
	for _, name := range []string{filepath.Join(folder, found.interpreter+".exe"), found.interpreter} {
		if interpreter, err := exec.LookPath(name); err == nil {
			return interpreter, slices.Concat(found.options, []string{target}, args)
		}
	}
	return path, args
}

// runAsBatch has a command run a batch file safely, and returns the program to start for that.
func runAsBatch(system *syscall.SysProcAttr, path string, args []string) (string, error) {
	line, err := batchLine(path, args)
	if err != nil {
		return path, err
	}
	setCommandLine(system, line)
	return filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe"), nil
}

// batchLine returns the command line on which cmd.exe runs a batch file. It refuses the characters that quotes do not protect.
func batchLine(path string, args []string) (string, error) {
	words := make([]string, 0, 1+len(args))
	for _, word := range slices.Concat([]string{path}, args) {
		// The word is not shown, since it may hold a secret.
		if at := strings.IndexAny(word, "\"%!\r\n"); at >= 0 {
			return "", fmt.Errorf("%s is a batch file, which would misread the %q in its command line: name the program that it starts instead", path, word[at])
		}
		words = append(words, quoteForBatch(word))
	}
	// /d skips the registry's AutoRun, and /s has the outer quotes removed and no others.
	return `cmd.exe /d /s /c "` + strings.Join(words, " ") + `"`, nil
}

func quoteForBatch(word string) string {
	if word != "" && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == "" {
		return word
	}
	// A program would take a backslash before the closing quote for an escape.
	backslashes := word[len(strings.TrimRight(word, `\`)):]
	return `"` + word + backslashes + `"`
}
