package secrets

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
)

func vaultInFile(t *testing.T) *Vault {
	t.Setenv(switchVariable, "off")
	return In(home.Dir(t.TempDir()))
}

func setNamed(t *testing.T, vault *Vault, changes Changes) {
	require.NoError(t, vault.Change(changes, func(commit func(string) error) error { return commit(Named) }))
}

func TestAChangeThatIsNotCommittedLeavesTheOldValue(t *testing.T) {
	vault := vaultInFile(t)
	setNamed(t, vault, Changes{"KEY": new("old")})
	refused := errors.New("the record was refused")
	require.ErrorIs(t, vault.Change(Changes{"KEY": new("new")}, func(func(string) error) error { return refused }), refused)

	value, err := In(vault.dir).Value(Named, "KEY")
	require.NoError(t, err)
	require.Equal(t, "old", value)
}

func TestARemovedValueLeavesTheFileAndIsStillRecognised(t *testing.T) {
	vault := vaultInFile(t)
	setNamed(t, vault, Changes{"KEY": new("first-value"), "OTHER": new("second-value")})
	setNamed(t, vault, Changes{"KEY": nil})

	stored, err := os.ReadFile(vault.dir.Path(indexFile))
	require.NoError(t, err)
	require.NotContains(t, string(stored), "first-value")
	_, err = vault.Value(Named, "KEY")
	require.ErrorContains(t, err, "KEY is missing")
	known, err := vault.Known()
	require.NoError(t, err)
	require.Equal(t, map[string]string{"first-value": "KEY", "second-value": "OTHER"}, known[Named])
}
