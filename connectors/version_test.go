package connectors_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/connectors"
)

func TestVersionsAreComparedByTheirNumbers(t *testing.T) {
	for version, older := range map[string]bool{
		"2.37.9": true, "2.4.0": true, "1.99.0": true, "2.37.1.windows.1": true, "2.37.0-rc.1": true,
		"2.38": false, "2.38.0": false, "2.100.1": false, "2.38.0-alpha.3": false, "3.0.0": false, "": false, "dev": false,
	} {
		assert.Equal(t, older, connectors.Older(version, "2.38"), version)
	}
}
