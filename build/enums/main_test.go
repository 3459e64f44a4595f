package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func packageOf(t *testing.T, source string) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "colors.go"), []byte("package colors\n\n"+source), 0o600))
	return dir
}

func TestOnlyMarkedTypesGetTheirConstantsInOrder(t *testing.T) {
	source, err := generate(packageOf(t, marker+`
type Color string

type Shape string

const (
	Red    Color = "red"
	Round  Shape = "round"
	Blue   Color = "blue"
)

var Favorite Color = Red
`))
	require.NoError(t, err)
	require.Contains(t, string(source), "func (Color) Values() []string {\n\treturn []string{\n\t\tstring(Red),\n\t\tstring(Blue),\n\t}\n}")
	require.NotContains(t, string(source), "Shape")
}

func TestAnEnumerationWithoutConstantsIsRefused(t *testing.T) {
	_, err := generate(packageOf(t, marker+"\ntype Color string\n"))
	require.ErrorContains(t, err, "has no constants")
}
