package db

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestEveryObstacleHasItsSQL(t *testing.T) {
	for _, rule := range model.WaitRules {
		require.NotEmpty(t, obstacleSQL[rule.Obstacle], rule.Obstacle)
	}
	require.Len(t, obstacleSQL, len(model.WaitRules))
}
