// Package qrcode draws a text as a QR code, for the page and for a terminal.
package qrcode

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/boombuler/barcode"
	"github.com/boombuler/barcode/qr"
)

// margin is the light border that a scanner needs, in squares.
const margin = 4

// Code is a grid of dark and light squares, with its margin.
type Code struct{ grid barcode.Barcode }

// New encodes a text.
func New(text string) (Code, error) {
	grid, err := qr.Encode(text, qr.M, qr.Unicode)
	if err != nil {
		return Code{}, fmt.Errorf("cannot draw a QR code: %w", err)
	}
	return Code{grid}, nil
}

func (c Code) side() int { return c.grid.Bounds().Dx() + 2*margin }

func (c Code) isDark(x, y int) bool {
	x, y = x-margin, y-margin
	side := c.grid.Bounds().Dx()
	if x < 0 || y < 0 || x >= side || y >= side {
		return false
	}
	return color.GrayModel.Convert(c.grid.At(x, y)) == color.Gray{}
}

// SVG draws it black on white, at any size.
func (c Code) SVG() string {
	var path strings.Builder
	for y := range c.side() {
		for x := range c.side() {
			if c.isDark(x, y) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="%[2]s"/></svg>`, c.side(), path.String())
}

// Lines draws it in block characters, two rows to a line, for dark text on a light ground.
func (c Code) Lines() []string {
	var lines []string
	for y := 0; y < c.side(); y += 2 {
		var line strings.Builder
		for x := range c.side() {
			switch upper, lower := c.isDark(x, y), c.isDark(x, y+1); {
			case upper && lower:
				line.WriteRune('█')
			case upper:
				line.WriteRune('▀')
			case lower:
				line.WriteRune('▄')
			default:
				line.WriteRune(' ')
			}
		}
		lines = append(lines, line.String())
	}
	return lines
}
