package desktop

import (
	"encoding/json"
	"os"
	"slices"
)

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

var smallest, usual = size{600, 560}, size{1280, 820}

// placement is where the window was last, when it was not maximised.
type placement struct {
	size
	X         int  `json:"x"`
	Y         int  `json:"y"`
	Maximised bool `json:"maximised"`
	// Screens are those on which X and Y were taken.
	Screens []size `json:"screens"`
}

// loadPlacement returns the usual size for a file that is missing or damaged.
func loadPlacement(path string) (p placement) {
	text, _ := os.ReadFile(path)
	if json.Unmarshal(text, &p) != nil || p.Width < smallest.Width || p.Height < smallest.Height {
		return placement{size: usual}
	}
	return p
}

// grip is how much of the title bar must be on a screen for the person to take hold of it.
const grip = 100

// on returns the size that fits the screens, and whether X and Y are still
// within reach. Wails tells the screens' sizes but not their places, so among
// several a place is trusted only while they are the same ones.
func (p placement) on(screens []size) (fitted size, reachable bool) {
	var largest, span size
	for _, screen := range screens {
		largest = size{max(largest.Width, screen.Width), max(largest.Height, screen.Height)}
		span = size{span.Width + screen.Width, span.Height + screen.Height}
	}
	if len(screens) == 0 {
		return p.size, false
	}
	fitted = size{max(smallest.Width, min(p.Width, largest.Width)), max(smallest.Height, min(p.Height, largest.Height))}
	// A second screen may lie left of the origin, or above it.
	left, top := 0, 0
	if len(screens) > 1 {
		left, top = -span.Width, -span.Height
	}
	return fitted, slices.Equal(screens, p.Screens) &&
		p.X+fitted.Width >= left+grip && p.X <= span.Width-grip && p.Y >= top && p.Y <= span.Height-grip
}
