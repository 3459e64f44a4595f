package library_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestADocumentKeepsEverySaveAndRefusesAStaleOne(t *testing.T) {
	f := dbtest.New(t)
	ada := dbtest.Must(f.CreateAgent(t.Context(), f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Ada"})))
	asAda := db.WithActor(t.Context(), model.AgentActor(ada.ID))
	doc := dbtest.Must(f.Library.CreateDocument(t.Context(), f.Acme.ID, dbtest.Set[model.DocumentFields](dbtest.Fields{"title": "Été", "body": "one\ntwo"})))
	save := func(values dbtest.Fields) (model.Document, error) {
		return f.Library.UpdateDocument(asAda, doc.ID, dbtest.Set[model.DocumentFields](values))
	}

	_, err := f.Library.CreateDocument(asAda, f.Acme.ID, dbtest.Set[model.DocumentFields](dbtest.Fields{"title": " éTÉ "}))
	require.ErrorContains(t, err, `called "Été" already`)
	require.Equal(t, 2, dbtest.Must(save(dbtest.Fields{"body": "one\nthree\n", "baseVersion": 1})).Version)
	require.Equal(t, 2, dbtest.Must(save(dbtest.Fields{"body": "one\nthree\n", "baseVersion": 1})).Version, "a repeat adds no version")
	_, err = save(dbtest.Fields{"body": "other", "baseVersion": 1})
	require.Equal(t, model.Conflict, model.CodeOf(err))
	require.ErrorContains(t, err, "version 2, saved by Ada")
	_, err = save(dbtest.Fields{"body": strings.Repeat("x", model.MaxDocumentBytes+1)})
	require.ErrorContains(t, err, "limit of 1 MB")

	require.Equal(t, model.Comparison{From: 1, To: 2, Patch: "@@ -1,2 +1,2 @@\n one\n-two\n+three\n"}, dbtest.Must(f.Library.CompareDocument(asAda, doc.ID, 0, 0)))
	require.Equal(t, "@@ -0,0 +1,2 @@\n+one\n+two\n", dbtest.Must(f.Library.CompareDocument(asAda, doc.ID, 0, 1)).Patch)
	require.Equal(t, []string{"document "}, f.Found("three"))
	require.Equal(t, "one\ntwo", dbtest.Must(f.Library.RestoreDocument(asAda, doc.ID, 1)).Body)
	require.Empty(t, f.Found("three"))
	_, err = f.Library.RestoreDocument(asAda, doc.ID, 9)
	require.ErrorContains(t, err, "Its versions are 1 to 3")
	newest := dbtest.Must(f.Library.DocumentVersions(asAda, doc.ID, model.Page{Limit: 2}))
	require.Equal(t, "Ada", newest.Items[0].AuthorName)
	require.Equal(t, 1, dbtest.Must(f.Library.DocumentVersions(asAda, doc.ID, model.Page{After: *newest.Next})).Items[0].Version)
}

func TestAttachmentsGetSafeNamesAndATaskHasLimitedRoom(t *testing.T) {
	f := dbtest.New(t)
	task := f.AddTask(dbtest.Fields{"title": "T"})
	names := [][2]string{
		{"../../notes.txt", "notes.txt"}, {`C:\Users\me\NOTES.txt`, "NOTES (2).txt"}, {"..", "file"}, {"a\r\nb\".txt ", "a__b_.txt"},
		{"nul.txt", "_nul.txt"}, {"a\u202egpj.exe", "a_gpj.exe"}, {".env", ".env"}, {".env", ".env (2)"}, {"設計.md", "設計.md"},
		{strings.Repeat("設", 300) + ".png", strings.Repeat("設", 65) + ".png"},
	}
	for _, name := range names {
		require.Equal(t, name[1], dbtest.Must(f.Library.Attach(t.Context(), task.ID, name[0], nil)).Name)
	}
	for range 100 - len(names) {
		dbtest.Must(f.Library.Attach(t.Context(), task.ID, "more", nil))
	}
	_, err := f.Library.Attach(t.Context(), task.ID, "last", nil)
	require.ErrorContains(t, err, "at most 100 attachments")

	other := f.AddTask(dbtest.Fields{"title": "U"})
	dbtest.Must(f.Library.Attach(t.Context(), other.ID, "large", nil))
	f.Tamper("UPDATE attachments SET size = 100 * 1024 * 1024 - 1 WHERE name = 'large'")
	dbtest.Must(f.Library.Attach(t.Context(), other.ID, "fits", []byte("1")))
	_, err = f.Library.Attach(t.Context(), other.ID, "over", []byte("1"))
	require.ErrorContains(t, err, "ACME-2 has no room")
}

func TestSearchFindsTheLibraryAndOnlyAnAgentsOwnConversations(t *testing.T) {
	f := dbtest.New(t)
	ctx, task := db.WithActor(t.Context(), model.User), f.AddTask(dbtest.Fields{"title": "T"})
	hire := func(name string) model.Actor {
		return model.AgentActor(dbtest.Must(f.CreateAgent(ctx, f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": name}))).ID)
	}
	ada, rex := hire("Ada"), hire("Rex")
	dbtest.Must(f.Library.CreateDocument(ctx, f.Acme.ID, dbtest.Set[model.DocumentFields](dbtest.Fields{"title": "Zebra care"})))
	dbtest.Must(f.Library.CreateDocument(ctx, f.Acme.ID, dbtest.Set[model.DocumentFields](dbtest.Fields{"title": "Zoo", "body": "One zebra."})))
	dbtest.Must(f.Library.Attach(ctx, task.ID, "zebra.png", []byte{0, 1}))
	dbtest.Must(f.Library.Attach(ctx, task.ID, "log.txt", []byte("A zebra ran.")))
	dbtest.Must(f.Library.Attach(ctx, task.ID, "core", []byte("zebra\x00")))
	dbtest.Must(f.Library.CreateSkill(ctx, f.Acme.ID, dbtest.Set[model.SkillFields](dbtest.Fields{"name": "feed", "description": "Food", "instructions": "Zebras eat grass."})))
	dbtest.Must(f.Post(ctx, dbtest.Must(f.CreateChannel(ctx, f.Acme.ID, dbtest.Set[model.ChannelFields](dbtest.Fields{"name": "zoo"}))).ID, "Zebra!"))
	dbtest.Must(f.SendDirect(ctx, f.Acme.ID, strings.TrimPrefix(string(ada), "agent:"), "A secret zebra"))
	titles := func(actor model.Actor) (found []string) {
		for _, match := range dbtest.Must(f.Reports.Search(db.WithActor(ctx, actor), f.Acme.ID, "zebr", 10)) {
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
	dbtest.Must(f.Library.Attach(ctx, task.ID, "long.txt", []byte(strings.Repeat("a ", 9000)+"Giraffe")))
	require.Equal(t, []string{"…" + strings.Repeat("a ", 20) + "Giraffe…"}, dbtest.Must(f.Reports.Search(ctx, f.Acme.ID, "gira", 1))[0].Excerpt)
	require.NoError(t, f.RemoveCompany(ctx, f.Acme.ID))
	require.Empty(t, dbtest.Must(f.Doctor.Audit(ctx)))
}
