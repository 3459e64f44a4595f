package qrcode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBothPicturesHaveTheSameSquaresInsideALightMargin(t *testing.T) {
	code, err := New("https://laptop.example.ts.net/#pair=ABCD-EFGH-JKLM")
	require.NoError(t, err)
	lines, svg := code.Lines(), code.SVG()
	require.Empty(t, strings.TrimSpace(lines[0]+lines[1]+lines[len(lines)-1]))
	require.True(t, strings.HasPrefix(lines[2], "    █▀▀▀▀▀█ ") && strings.HasSuffix(lines[2], " █▀▀▀▀▀█    "), "the marks by which a scanner finds it:\n%s", lines[2])
	for row, line := range lines {
		for x, block := range []rune(line) {
			require.Equal(t, strings.ContainsRune("█▀", block), strings.Contains(svg, fmt.Sprintf("M%d %dh", x, 2*row)))
			require.Equal(t, strings.ContainsRune("█▄", block), strings.Contains(svg, fmt.Sprintf("M%d %dh", x, 2*row+1)))
		}
	}
}
