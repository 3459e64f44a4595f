package db

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLetterCaseTellsFoldersApartOnlyOnLinux(t *testing.T) {
	for _, goos := range []string{"windows", "darwin"} {
		require.Equal(t, foldPath(goos, `C:\ΟΔΟΣ\Zoë`), foldPath(goos, `c:\οδος\ZOË`))
	}
	require.NotEqual(t, foldPath("linux", "/Work"), foldPath("linux", "/work"))
}

func TestAFolderOnAMacHasOneLockHoweverItIsSpelled(t *testing.T) {
	const composed, decomposed = "/Users/pat/Caf\u00e9", "/Users/pat/Cafe\u0301"
	for _, path := range []string{decomposed, "/users/pat/CAFE\u0301", "/System/Volumes/Data" + composed} {
		require.Equal(t, foldPath("darwin", composed), foldPath("darwin", path))
	}
	for _, goos := range []string{"linux", "windows"} {
		require.NotEqual(t, foldPath(goos, composed), foldPath(goos, decomposed))
	}
}
