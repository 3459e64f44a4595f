package db_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

func TestADocumentKeepsEverySaveAndRefusesAStaleOne(t *testing.T) {
	f := newFixture(t)
	ada := must(f.CreateAgent(t.Context(), f.company.ID, set[model.AgentFields](fields{"name": "Ada"})))
	asAda := db.WithActor(t.Context(), model.AgentActor(ada.ID))
	doc := must(f.library.CreateDocument(t.Context(), f.company.ID, set[model.DocumentFields](fields{"title": "Été", "body": "one\ntwo"})))
	save := func(values fields) (model.Document, error) {
		return f.library.UpdateDocument(asAda, doc.ID, set[model.DocumentFields](values))
	}

	_, err := f.library.CreateDocument(asAda, f.company.ID, set[model.DocumentFields](fields{"title": " éTÉ "}))
	require.ErrorContains(t, err, `called "Été" already`)
	require.Equal(t, 2, must(save(fields{"body": "one\nthree\n", "baseVersion": 1})).Version)
	require.Equal(t, 2, must(save(fields{"body": "one\nthree\n", "baseVersion": 1})).Version, "a repeat adds no version")
	_, err = save(fields{"body": "other", "baseVersion": 1})
	require.Equal(t, model.Conflict, model.CodeOf(err))
	require.ErrorContains(t, err, "version 2, saved by Ada")
	_, err = save(fields{"body": strings.Repeat("x", model.MaxDocumentBytes+1)})
	require.ErrorContains(t, err, "limit of 1 MB")

	require.Equal(t, model.Comparison{From: 1, To: 2, Patch: "@@ -1,2 +1,2 @@\n one\n-two\n+three\n"}, must(f.library.CompareDocument(asAda, doc.ID, 0, 0)))
	require.Equal(t, "@@ -0,0 +1,2 @@\n+one\n+two\n", must(f.library.CompareDocument(asAda, doc.ID, 0, 1)).Patch)
	require.Equal(t, []string{"document "}, f.found("three"))
	require.Equal(t, "one\ntwo", must(f.library.RestoreDocument(asAda, doc.ID, 1)).Body)
	require.Empty(t, f.found("three"))
	_, err = f.library.RestoreDocument(asAda, doc.ID, 9)
	require.ErrorContains(t, err, "Its versions are 1 to 3")
	newest := must(f.library.DocumentVersions(asAda, doc.ID, model.Page{Limit: 2}))
	require.Equal(t, "Ada", newest.Items[0].AuthorName)
	require.Equal(t, 1, must(f.library.DocumentVersions(asAda, doc.ID, model.Page{After: *newest.Next})).Items[0].Version)
}

func TestAttachmentsGetSafeNamesAndATaskHasLimitedRoom(t *testing.T) {
	f := newFixture(t)
	task := f.add(fields{"title": "T"})
	names := [][2]string{
		{"../../notes.txt", "notes.txt"}, {`C:\Users\me\NOTES.txt`, "NOTES (2).txt"}, {"..", "file"}, {"a\r\nb\".txt ", "a__b_.txt"},
		{"nul.txt", "_nul.txt"}, {"a\u202egpj.exe", "a_gpj.exe"}, {".env", ".env"}, {".env", ".env (2)"}, {"設計.md", "設計.md"},
		{strings.Repeat("設", 300) + ".png", strings.Repeat("設", 65) + ".png"},
	}
	for _, name := range names {
		require.Equal(t, name[1], must(f.library.Attach(t.Context(), task.ID, name[0], nil)).Name)
	}
	for range 100 - len(names) {
		must(f.library.Attach(t.Context(), task.ID, "more", nil))
	}
	_, err := f.library.Attach(t.Context(), task.ID, "last", nil)
	require.ErrorContains(t, err, "at most 100 attachments")

	other := f.add(fields{"title": "U"})
	must(f.library.Attach(t.Context(), other.ID, "large", nil))
	f.tamper("UPDATE attachments SET size = 100 * 1024 * 1024 - 1 WHERE name = 'large'")
	must(f.library.Attach(t.Context(), other.ID, "fits", []byte("1")))
	_, err = f.library.Attach(t.Context(), other.ID, "over", []byte("1"))
	require.ErrorContains(t, err, "ACME-2 has no room")
}

func TestSearchFindsTheLibraryAndOnlyAnAgentsOwnConversations(t *testing.T) {
	f := newFixture(t)
	ctx, task := db.WithActor(t.Context(), model.User), f.add(fields{"title": "T"})
	hire := func(name string) model.Actor {
		return model.AgentActor(must(f.CreateAgent(ctx, f.company.ID, set[model.AgentFields](fields{"name": name}))).ID)
	}
	ada, rex := hire("Ada"), hire("Rex")
	must(f.library.CreateDocument(ctx, f.company.ID, set[model.DocumentFields](fields{"title": "Zebra care"})))
	must(f.library.CreateDocument(ctx, f.company.ID, set[model.DocumentFields](fields{"title": "Zoo", "body": "One zebra."})))
	must(f.library.Attach(ctx, task.ID, "zebra.png", []byte{0, 1}))
	must(f.library.Attach(ctx, task.ID, "log.txt", []byte("A zebra ran.")))
	must(f.library.Attach(ctx, task.ID, "core", []byte("zebra\x00")))
	must(f.library.CreateSkill(ctx, f.company.ID, set[model.SkillFields](fields{"name": "feed", "description": "Food", "instructions": "Zebras eat grass."})))
	must(f.Post(ctx, must(f.CreateChannel(ctx, f.company.ID, set[model.ChannelFields](fields{"name": "zoo"}))).ID, "Zebra!"))
	must(f.SendDirect(ctx, f.company.ID, strings.TrimPrefix(string(ada), "agent:"), "A secret zebra"))
	titles := func(actor model.Actor) (found []string) {
		for _, match := range must(f.reports.Search(db.WithActor(ctx, actor), f.company.ID, "zebr", 10)) {
			found = append(found, match.Kind+" "+match.Title)
		}
		return found
	}

	const direct = "message You in a direct conversation"
	all := []string{"document Zebra care", "document Zoo", direct, "message You in #zoo", "attachment log.txt", "attachment zebra.png", "skill feed"}
	require.Equal(t, all, titles(model.User))
	require.Equal(t, all, titles(ada))
	require.Len(t, titles(rex), len(all)-1)
	require.NotContains(t, titles(rex), direct)
	must(f.library.Attach(ctx, task.ID, "long.txt", []byte(strings.Repeat("a ", 9000)+"Giraffe")))
	require.Equal(t, []string{"…" + strings.Repeat("a ", 20) + "Giraffe…"}, must(f.reports.Search(ctx, f.company.ID, "gira", 1))[0].Excerpt)
	require.NoError(t, f.RemoveCompany(ctx, f.company.ID))
	require.Empty(t, must(f.doctor.Audit(ctx)))
}
