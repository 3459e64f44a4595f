//go:build unix

package workspace

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func (f folder) rewind(spans ...Span) Rewinding {
	f.Helper()
	before := f.files()
	plan := must(f.g.PlanRewind(f.Context(), f.dir, spans))(f)
	require.Equal(f, before, f.files())
	require.Equal(f, plan, must(f.g.Rewind(f.Context(), f.dir, spans))(f))
	return plan
}

func TestRewindRestoresEveryKindOfFileAndCanBeUndone(t *testing.T) {
	f := newRepo(t, "pkg/bin é", "\x00\x01", "pkg/tool", "run", "pkg/was file", "f", "pkg/was folder/in", "d", "pkg/to link/in", "l", "outside/in", "o")
	pkg := f.at("pkg")
	pkg.sh("chmod +x tool; ln -s tool link; echo dirty > private; chmod 600 private; git add tool")
	before, state := f.files(), f.userState()
	span := pkg.run(`printf '\0\2' > "bin é"; chmod -x tool; rm -r link "was file" "was folder" "to link"; echo more >> private; echo file > link
		mkdir -p "was file" new/deep; echo 1 > "was file/in"; echo 2 > "was folder"; echo 3 > new/deep/-f; ln -s ../outside "to link"`)
	after := f.files()

	require.Empty(t, pkg.rewind(span).Conflicts)
	require.Equal(t, before, f.files())
	require.Equal(t, "private", pkg.sh("find private -perm 600"))
	require.Equal(t, Rewinding{Files: []FileChange{}, Conflicts: []string{}}, pkg.rewind(span))
	require.Empty(t, pkg.rewind(Span{span.To, span.From}).Conflicts)
	require.Equal(t, after, f.files())
	require.Equal(t, state, f.userState())
}

func TestRewindKeepsOthersWork(t *testing.T) {
	f := newRepo(t, "ours", "1\n", "theirs", "1\n")
	first := f.run("echo 2 > ours; mkdir new; echo x > new/ours")
	f.write("theirs", "2\n", "new/theirs", "y")
	second := f.run("echo 3 > ours")
	rewound := f.rewind(first, second).Files
	for i := range rewound {
		rewound[i].Version = ""
	}
	require.Equal(t, []FileChange{
		{Path: "new/ours", Status: "deleted", Deleted: 1},
		{Path: "ours", Status: "modified", Added: 1, Deleted: 1},
	}, rewound)
	require.Equal(t, map[string]string{"ours": "1\n", "theirs": "2\n", "new/theirs": "y"}, f.files())
}

func TestRewindRefusesToDestroyAnything(t *testing.T) {
	for name, c := range map[string]struct{ run, since, next, conflict string }{
		"edited since":          {run: "echo 2 > file", since: "echo 3 > file", conflict: "file"},
		"edited between runs":   {run: "echo 2 > file", since: "echo 3 > file", next: "echo 4 > file", conflict: "file"},
		"made again":            {run: "rm file", since: "echo 3 > file", conflict: "file"},
		"ignored in its folder": {run: "rm file; mkdir file; touch file/a file/b.log", conflict: "file/b.log"},
		"behind a link":         {run: "rm -r dir", since: "mkdir ../elsewhere; ln -s ../elsewhere dir", conflict: "dir"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newRepo(t, "file", "1\n", "dir/in", "1\n", ".gitignore", "*.log\n")
			spans := []Span{f.run("touch harmless; " + c.run)}
			f.sh(c.since)
			spans = append(spans, f.run(c.next))
			before := f.files()
			require.Equal(t, []string{c.conflict}, f.rewind(spans...).Conflicts)
			require.Equal(t, before, f.files())
		})
	}
}

func TestRewindKeepsFilesWhenARunChangedWhatIsIgnored(t *testing.T) {
	f := newRepo(t, ".gitignore", ".env\nbuild/\n", "sub/.gitignore", "*.db\n")
	f.write(".env", "key", "build/out", "o", "sub/:data.db", "d", "notes", "n")
	before := f.files()
	span := f.run("echo notes > .gitignore; rm sub/.gitignore; touch made")
	after := f.files()
	require.Empty(t, f.rewind(span).Conflicts)
	require.Equal(t, before, f.files())
	require.Empty(t, f.rewind(Span{span.To, span.From}).Conflicts)
	require.Equal(t, after, f.files())
}

func TestRewindRestoresLineEndings(t *testing.T) {
	for _, setting := range []string{"git config core.autocrlf true", "git config core.autocrlf input", "echo '* text=auto' > .gitattributes"} {
		t.Run(setting, func(t *testing.T) {
			f := emptyRepo(t)
			f.sh(setting + "; git config core.safecrlf warn")
			f.write("crlf", "1\r\n2\r\n", "lf", "1\n2\n")
			f.sh("git add .; git commit -qm Start; rm crlf lf; git checkout .; git config core.safecrlf true")
			f.write("new crlf", "1\r\n", "new lf", "1\n", "mixed", "1\r\n2\n")
			before := f.files()
			span := f.run(`printf '3\r\n' >> crlf; echo 3 >> lf; rm mixed new*; echo x > script; printf 'x\r\n' > batch`)
			after := f.files()
			require.Contains(t, f.changes(Span{"HEAD", span.To}), FileChange{Path: "crlf", Status: "modified", Added: 1})
			require.Empty(t, f.rewind(span).Conflicts)
			require.Equal(t, before, f.files())
			require.Empty(t, f.rewind(Span{span.To, span.From}).Conflicts)
			require.Equal(t, after, f.files())
		})
	}
}
