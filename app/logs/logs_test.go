package logs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/app/logs"
	"github.com/agentco/agentco/db/model"
)

func TestLogIsBoundedOnDiskAndKeepsItsNewestLines(t *testing.T) {
	t.Setenv(logs.LevelVariable, "")
	dir := home.Dir(t.TempDir())
	log, err := logs.Open(dir, nil)
	require.NoError(t, err)
	const lines = 40
	for n := range lines {
		log.Info("a megabyte", "filler", []string{strings.Repeat("x", 1<<20)}, "n", n+1)
	}
	var paths []string
	require.Eventually(t, func() bool {
		paths, _ = filepath.Glob(filepath.Join(filepath.Dir(logs.Path(dir)), "*"))
		return len(paths) == 1+logs.OlderFiles
	}, time.Minute, 5*time.Millisecond)
	for _, path := range paths {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.LessOrEqual(t, info.Size(), int64(logs.FileMegabytes<<20))
	}
	newest, err := os.ReadFile(logs.Path(dir))
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(string(newest), fmt.Sprintf(`"n":%d}`+"\n", lines)))
}

func TestLogHasOnlyItsLevelsAndNoToken(t *testing.T) {
	dir, token := home.Dir(t.TempDir()), model.NewSecret()
	t.Setenv(logs.LevelVariable, "loud")
	_, err := logs.Open(dir, nil)
	require.EqualError(t, err, `AGENTCO_LOG_LEVEL is "loud", and must be debug, info, warn or error`)

	t.Setenv(logs.LevelVariable, "WARN")
	var echo strings.Builder
	log, err := logs.Open(dir, &echo)
	require.NoError(t, err)
	log.Info("left out")
	log.Warn("saw "+token, "error", fmt.Errorf("refused %q\n\x1b[2J", token), "text", token)

	written, err := os.ReadFile(logs.Path(dir))
	require.NoError(t, err)
	var line map[string]string
	require.NoError(t, json.Unmarshal(written, &line))
	delete(line, "time")
	assert.Equal(t, map[string]string{"level": "WARN", "msg": "saw [token removed]", "error": "refused \"[token removed]\"\n\x1b[2J", "text": "[token removed]"}, line)
	assert.Contains(t, echo.String(), `level=WARN msg="saw [token removed]" error="refused \"[token removed]\"\n\x1b[2J"`)
}
