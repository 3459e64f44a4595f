package worker

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLineThatEndsInTheSchemeOfASecretAddressStays(t *testing.T) {
	r := NewRedactor(map[string]string{"DB": "postgres://ada:sunflower@host/db"})
	assert.Equal(t, "start postgres", r.ReplaceCut("start postgres"))
	assert.Equal(t, "at [DB removed]", r.ReplaceCut("at postgres://ada:sunfl"))
}

func TestJSONKeepsAllButItsSecrets(t *testing.T) {
	r := NewRedactor(map[string]string{"KEY": "dummy/value", "WORD": "true"})
	assert.JSONEq(t, `{"on": true, "text": "[WORD removed] [KEY removed]"}`, string(r.ReplaceInJSON([]byte(`{"on": true, "text": "true dummy\/value"}`))))
	assert.NotContains(t, string(r.ReplaceInJSON([]byte(`[1e999, "dummy/value"]`))), "dummy")
}

func TestFingerprintsRecogniseValuesWithoutHoldingThem(t *testing.T) {
	handle := &Handle{folder: folder(t.TempDir())}
	require.NoError(t, handle.folder.writeFingerprints(NewRedactor(map[string]string{"KEY": "dummy-value", "LONGER": "dummy-value-too"})))
	stored, err := os.ReadFile(handle.folder.path(fingerprintsFile))
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "dummy")

	r := NewRedactor(nil)
	require.NoError(t, handle.RecogniseSecrets(r))
	assert.Equal(t, "[LONGER removed], dummy-valve, [KEY removed][KEY removed]", r.Replace("dummy-value-too, dummy-valve, dummy-valuedummy-value"))
}
