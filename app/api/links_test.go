package api

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestACodeWorksOnceAndOnlyForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var issued links
		late := newPairingCode()
		issued.issue("BOIA-2345-WXYZ", TokenFields{Name: "Pixel"})
		issued.issue(late, TokenFields{})

		token, err := issued.redeem("801a 2345wxyz")
		require.NoError(t, err, "it is taken as people type it")
		require.Equal(t, "Pixel", token.Name)
		for _, code := range []string{"BOIA-2345-WXYZ", "", "-"} {
			_, err = issued.redeem(code)
			require.Error(t, err, code)
		}

		time.Sleep(linkLife + time.Second)
		_, err = issued.redeem(late)
		require.ErrorContains(t, err, "expired")
	})
}
