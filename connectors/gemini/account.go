package gemini

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// signInNote says to choose the key too, because Gemini CLI ignores a key for as
// long as its settings select a Google account.
const signInNote = `Google ended Gemini CLI's sign-in for personal accounts in June 2026. If yours is one, start gemini, ` +
	`choose "Use Gemini API Key" under /auth, and enter a key or bind it to the connector as GEMINI_API_KEY.`

// refusesAccount reports whether Gemini CLI's output has Google's refusal of a
// personal account. Over ACP only its sentence arrives, without the code.
func refusesAccount(output string) bool {
	return strings.Contains(output, "UNSUPPORTED_CLIENT") || strings.Contains(output, "no longer supported for Gemini Code Assist")
}

// withAccountRefusal turns a failure into FailureSignIn if its cause is that Google refused the
// account.
func withAccountRefusal(outcome connectors.Outcome, exit connectors.Exit) connectors.Outcome {
	if outcome.Failure != connectors.FailureOther && outcome.Failure != connectors.FailureRateLimit {
		return outcome
	}
	if !refusesAccount(outcome.Message + exit.Stderr) {
		return outcome
	}
	return connectors.Outcome{Failure: connectors.FailureSignIn, Message: outcome.Message}
}

// prefersGoogleAccount reports whether the user's settings select the sign-in with Google.
func prefersGoogleAccount(program connectors.Program) bool {
	settings, _ := os.ReadFile(filepath.Join(home(program), "settings.json"))
	return bytes.Contains(settings, []byte(`"oauth-personal"`))
}
