//go:build unix

package packages_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestLargeSkillArrivesWholeByEveryWay(t *testing.T) {
	a := start(t)
	description := strings.Repeat("Use it for posters. ", 100) + "Always."
	// No zip makes it smaller, and as base64 it is past the limit of an ordinary request.
	font := make([]byte, api.MaxBody)
	_, _ = rand.Read(font)
	skill := files{"SKILL.md": "---\nname: posters\ndescription: " + description + "\n---\nDraw.\n", "font.ttf": string(font)}
	for i := range 250 {
		skill[fmt.Sprintf("samples/%d.txt", i)] = "A sample."
	}
	requireWhole := func(companyID string) string {
		t.Helper()
		head := listed(a, companyID, "skills", func(r model.SkillHead) string { return r.Name })["posters"]
		require.Equal(t, description, head.Description)
		folder := harness.Get[model.SkillFields](a, "/skills/"+head.ID+"/folder").Folder
		require.Len(t, folder, len(skill))
		require.True(t, string(folder[1].Content) == skill["font.ttf"], "the font is the same") //nolint:testifylint // A failure would print 8 MB.
		return head.ID
	}

	c, dir := a.NewCompany(), skill.folder(t)
	a.exits(0, dir, "skill", "add", ".")
	a.exits(0, dir, "skill", "edit", "posters", "--folder", ".")
	id := requireWhole(c.ID)

	zipped := skill.below("skills/posters").with(files{"COMPANY.md": "---\nname: Studio\n---\n"}).zipped(t)
	requireWhole(a.imports("studio.zip", fields{"archive": zipped}).Company.ID)

	tooLarge := []model.SkillFile{{Path: "SKILL.md", Content: make([]byte, model.MaxSkillBytes+1)}}
	require.Contains(t, a.Do(http.MethodPatch, "/skills/"+id, fields{"folder": tooLarge}).Problem().Detail, "2000 files and 25 MB")
	unsized := a.Request(http.MethodPatch, "/skills/"+id, strings.Repeat(" ", api.MaxBodyWithFiles+1))
	unsized.ContentLength = -1
	require.Contains(t, a.Send(unsized).Problem().Detail, "limit of 70 MB")
}
