package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlaceIsRestoredOnlyWithinReach(t *testing.T) {
	laptop, monitor := size{1366, 768}, size{2560, 1440}
	one, two := []size{laptop}, []size{laptop, monitor}
	for name, c := range map[string]struct {
		stored    placement
		screens   []size
		size      size
		reachable bool
	}{
		"on its screen":         {placement{size{1000, 700}, 40, 30, false, one}, one, size{1000, 700}, true},
		"on the second screen":  {placement{size{2000, 1200}, 1500, 0, false, two}, two, size{2000, 1200}, true},
		"on a screen at left":   {placement{size{1000, 700}, -2000, 0, false, two}, two, size{1000, 700}, true},
		"its screen is gone":    {placement{size{2000, 1200}, 1000, 0, false, two}, one, laptop, false},
		"past the right edge":   {placement{size{1000, 700}, 1300, 30, false, one}, one, size{1000, 700}, false},
		"past the left edge":    {placement{size{1000, 700}, -950, 30, false, one}, one, size{1000, 700}, false},
		"title bar above it":    {placement{size{1000, 700}, 40, -40, false, one}, one, size{1000, 700}, false},
		"below it":              {placement{size{1000, 700}, 40, 700, false, one}, one, size{1000, 700}, false},
		"first start, tiny one": {placement{size: usual}, []size{{500, 480}}, smallest, false},
		"screens unknown":       {placement{size: usual}, nil, usual, false},
	} {
		fitted, reachable := c.stored.on(c.screens)
		assert.Equal(t, c.size, fitted, name)
		assert.Equal(t, c.reachable, reachable, name)
	}
}

func TestDamagedPlacementGivesTheUsualSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "placement.json")
	assert.Equal(t, placement{size: usual}, loadPlacement(path))
	for _, text := range []string{"", `{"width":`, `{"width":3,"height":-1}`, `{"width":1000,"height":700,"x":"left"}`} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		assert.Equal(t, placement{size: usual}, loadPlacement(path), text)
	}
}
