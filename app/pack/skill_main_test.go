package pack_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
)

func TestASkillIsReadAsPeopleSaveIt(t *testing.T) {
	store, err := db.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer store.Close()
	company, err := store.CreateCompany(t.Context(), func(f *model.CompanyFields) error { f.Name = "Acme"; return nil })
	require.NoError(t, err)
	skills := library.New(store)
	skill, err := skills.CreateSkill(t.Context(), company.ID, func(f *model.SkillFields) error { f.Name, f.Description = new("a"), new("b"); return nil })
	require.NoError(t, err)
	load := func(text string, paths ...string) (model.Skill, error) {
		folder := []model.SkillFile{{Path: "SKILL.md", Content: []byte(text)}}
		for _, path := range paths {
			folder = append(folder, model.SkillFile{Path: path})
		}
		return skills.UpdateSkill(t.Context(), skill.ID, func(f *model.SkillFields) error {
			f.Folder = folder
			return pack.ReadSkillMain(f)
		})
	}
	const (
		plain   = "---\nname: pdf-tools\ndescription: Use when: a #1 form's due\n---\n# Steps\n\n---\nGo.\n"
		written = "---\nname: \"pdf-tools\"\ndescription: \"Use when: a #1 form's due\"\n---\n\n# Steps\n\n---\nGo.\n"
	)
	described := func(value string) string { return strings.Replace(plain, " Use when: a #1 form's due", value, 1) }
	for _, text := range []string{
		plain, written, "\ufeff" + plain, "\n\n" + plain, strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "\n", " \n")[:5] + plain[4:],
		strings.Replace(plain, "name: pdf-tools", "allowed-tools: Bash\nmetadata:\n  name: other\nName : PDF_Tools # ours", 1),
		described(` 'Use when: a #1 form''s due'`), described(" >-\n  Use when:\n\ta #1 form's due\nlicense: MIT"),
		described("\n  Use when: a #1\n  form's due\n# A comment"),
	} {
		_, err := load(text)
		require.NoError(t, err, text)
		folder, err := skills.SkillFolder(t.Context(), skill.ID)
		require.NoError(t, err)
		require.Equal(t, written, string(folder[0].Content), text)
	}
	for text, cause := range map[string]string{
		"# Steps": "has no front matter", "---\nname: a\n": "never closed", described(""): "has no description", "---\n---": "has no name",
		"\xff\xfe-\x00": "not UTF-8", "---\nname: ../up\ndescription: b\n---": "cannot name", described(strings.Repeat("x", 10_001)): "longer than 10000",
	} {
		_, err := load(text)
		require.ErrorContains(t, err, cause)
	}
	for paths, cause := range map[string]string{
		"../up": "leaves", "/etc/x": "leaves", `a\..\b`: "every system", "a//b": "every system", "skill.md": "twice", "a A/b": "both a file and a folder",
	} {
		_, err := load(plain, strings.Fields(paths)...)
		require.ErrorContains(t, err, cause)
	}
	_, err = load(plain + strings.Repeat("x", model.MaxSkillBytes))
	require.ErrorContains(t, err, "past the limit")
}
