// Package powershell runs a person's command line in Windows PowerShell 5.1, which every Windows has.
// That version lacks && and ||, so they are rewritten as the conditions that they stand for.
package powershell

import (
	"regexp"
	"strings"
	"sync"
)

const (
	// Output would otherwise be in the console's code page, which lacks most scripts.
	prelude = "try { [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}; $ProgressPreference = 'SilentlyContinue'; "
	// PowerShell would turn every failure into status 1.
	ending = "\nif (-not $?) { exit [Math]::Max([int]$LASTEXITCODE, 1) }"

	noteResult = "; $agentcoPassed = $?"
	// restoreResult leaves the result of a whole chain in $?.
	restoreResult = "; if (-not $agentcoPassed) { Write-Error failed -ErrorAction SilentlyContinue }"
)

var conditions = map[string]string{"&&": "; if ($agentcoPassed) { ", "||": "; if (-not $agentcoPassed) { "}

// Command returns the program and arguments that run a line.
func Command(line string) []string {
	// "npm" means npm.ps1 to PowerShell, and the default policy refuses every script.
	// -EncodedCommand would have errors printed as XML.
	return []string{"powershell", "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", prelude + rewriteChains(line) + ending}
}

// tokens matches the pieces of a script, such that an operator in a text or a comment is no piece of its own.
var tokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)` + strings.Join([]string{
		`@'\s*?\n(?:.*?\n)??'@`, `@"\s*?\n(?:.*?\n)??"@`, // here-strings
		`'[^']*'`, "\"(?:`.|[^\"`])*\"", "`\r?.", // strings, and an escaped character
		`<#.*?#>`, `#[^\n]*`, // comments
		`--%[^\n|]*`,                // what follows goes to a program as it is
		`&&\s*`, `\|\|\s*`, `\|\s*`, // after these a statement goes on in the next line
		"[^\\s'\"`&|;(){}<@]+", `.`,
	}, "|"))
})

// rewriteChains rewrites each && and || that is outside all brackets. A script without any is left as it is.
func rewriteChains(script string) string {
	var out strings.Builder
	depth, inChain, awaitsCommand := 0, false, false
	endChain := func() {
		if inChain {
			out.WriteString(noteResult + " }" + restoreResult + " ")
		}
		inChain = false
	}
	for _, token := range tokens().FindAllString(script, -1) {
		condition, isOperator := conditions[strings.TrimSpace(token)]
		endsStatement := token == ";" || token == "\n" || token[0] == '#'
		switch {
		case token == "(" || token == "{":
			depth++
		case token == ")" || token == "}":
			depth--
		case depth > 0:
		case isOperator:
			out.WriteString(noteResult)
			if inChain {
				out.WriteString(" }")
			}
			out.WriteString(condition)
			inChain, awaitsCommand = true, true
			continue
		case endsStatement && !awaitsCommand:
			endChain()
		}
		awaitsCommand = awaitsCommand && (endsStatement || strings.TrimSpace(token) == "")
		out.WriteString(token)
	}
	// PowerShell refuses a line that ends with an operator, and says why.
	if awaitsCommand {
		return script
	}
	endChain()
	return out.String()
}
