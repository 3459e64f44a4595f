package api

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestALinkWorksOnceAndOnlyForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var issued links
		used, late := issued.issue(), issued.issue()
		require.NoError(t, issued.redeem(used))
		require.Error(t, issued.redeem(used))
		require.Error(t, issued.redeem(""))
		time.Sleep(linkLife + time.Second)
		require.Error(t, issued.redeem(late))
	})
}
