package model_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestTextThatIsStoredOverItsLimitMayStayButNotGrow(t *testing.T) {
	long := strings.Repeat("x", 2<<20)
	edit := func(change func(*model.TaskFields)) error {
		stored := model.TaskFields{Description: long, Criteria: []model.Criterion{{Text: "Short"}, {Text: long}}}
		return model.WithinLimits(func(f *model.TaskFields) error { change(f); return nil })(&stored)
	}
	require.NoError(t, edit(func(f *model.TaskFields) { f.Title = "Another" }))
	require.NoError(t, edit(func(f *model.TaskFields) { f.Description = long[1:] }))
	require.NoError(t, edit(func(f *model.TaskFields) { f.Criteria = f.Criteria[1:] }))
	require.ErrorContains(t, edit(func(f *model.TaskFields) { f.Description += "x" }), "description is larger than the limit of 1 MB")
	require.ErrorContains(t, edit(func(f *model.TaskFields) { f.Criteria[1].Text += "x" }), "criteria[1].text is longer than 10000 characters")
	require.ErrorContains(t, edit(func(f *model.TaskFields) { f.Model = long }), "model is longer than 500 characters")
}

func TestListThatIsStoredOverItsLimitMayStayButNotGrow(t *testing.T) {
	edit := func(stored int, edited model.Strings) error {
		fields := model.WorkspaceFields{CopyFiles: make(model.Strings, stored)}
		return model.WithinLimits(func(f *model.WorkspaceFields) error { f.CopyFiles = edited; return nil })(&fields)
	}
	const limit = model.MaxEntries
	require.NoError(t, edit(0, make(model.Strings, limit)))
	require.NoError(t, edit(limit+9, make(model.Strings, limit+9)))
	require.ErrorContains(t, edit(0, make(model.Strings, limit+1)), "copyFiles has more than 5000 entries")
	require.ErrorContains(t, edit(limit+9, make(model.Strings, limit+10)), "copyFiles has more than 5000 entries")
	require.ErrorContains(t, edit(limit+9, model.Strings{strings.Repeat("x", 10_001)}), "copyFiles[0] is longer than 10000 characters")
}
