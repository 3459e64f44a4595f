package db

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLetterCaseTellsFoldersApartOnlyOnLinux(t *testing.T) {
	for _, goos := range []string{"windows", "darwin"} {
		require.Equal(t, foldCase(goos, `C:\ΟΔΟΣ\Zoë`), foldCase(goos, `c:\οδος\ZOË`))
	}
	require.NotEqual(t, foldCase("linux", "/Work"), foldCase("linux", "/work"))
}
