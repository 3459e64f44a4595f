package cli

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/db/model"
)

func skillNoun() noun {
	return noun{
		name: "skill", plural: "skills", short: "Skills: folders of instructions, which the runs of their agents are offered",
		owner: "company", title: "name", subject: "folder", subjectUsage: "PATH",
		fields: []field{
			{"name", "name", word("text"), "what to call it (default the name in SKILL.md)"},
			{"description", "description", prose(), "what it does and when to use it (default the one in SKILL.md)" + fromStdin},
			{"agents", "agentIds", several(reference("agent")), "all the agents that have it, separated by commas"},
			{"files", "files", several(kind{}), ""},
			{"folder", "folder", simple("path", func(text string) (any, error) { return readSkill(text) }), "a folder with a SKILL.md, or that one file"},
			{"instructions", "instructions", prose(), "SKILL.md without its front matter" + fromStdin},
		},
		columns:  []string{"name", "agents", "description"},
		destroys: "Agentco's copy of its files",
		examples: map[string]string{
			"add": "./skills/release-notes --agents Ada,Rex", "edit": "release-notes --folder ./skills/release-notes\nrelease-notes --agents Ada",
			"show": "release-notes", "remove": "release-notes --yes",
		},
	}
}

func (s *session) skillCommand() *cobra.Command {
	n := skillNoun()
	cmd := group(n.name, n.short, s.addCommand(n), s.listCommand(n), s.showCommand(n), s.editCommand(n), s.removeCommand(n))
	cmd.Aliases = []string{n.plural}
	return cmd
}

// readSkill returns the files of a folder. A single file is the SKILL.md of a skill that has no other.
func readSkill(from string) ([]model.SkillFile, error) {
	info, err := os.Stat(from)
	if err != nil {
		return nil, unreadable(from, err)
	}
	r := skillReader{files: []model.SkillFile{}}
	if !info.IsDir() {
		r.folder = os.DirFS(filepath.Dir(from))
		if err := r.read(filepath.Base(from)); err != nil {
			return nil, err
		}
		return []model.SkillFile{{Path: model.SkillMain, Content: r.files[0].Content}}, nil
	}
	root, err := os.OpenRoot(from)
	if err != nil {
		return nil, unreadable(from, err)
	}
	defer root.Close()
	r.folder = root.FS()
	err = r.read(".")
	return r.files, err
}

type skillReader struct {
	folder fs.FS
	files  []model.SkillFile
	size   int64
}

// read adds a file, or all in a folder. A link counts as what it points to.
func (r *skillReader) read(name string) error {
	info, err := fs.Stat(r.folder, name)
	switch {
	case err != nil:
		if target, err := fs.ReadLink(r.folder, name); err == nil {
			return model.Errorf(model.Invalid, "%s is a link to %s, which leaves the folder, loops or is missing. Put a copy in its place.", name, target)
		}
		return unreadable(name, err)
	case info.IsDir():
		entries, err := fs.ReadDir(r.folder, name)
		if err != nil {
			return unreadable(name, err)
		}
		for _, entry := range entries {
			if slices.Contains([]string{".git", ".DS_Store", "__pycache__"}, entry.Name()) {
				continue
			}
			if err := r.read(path.Join(name, entry.Name())); err != nil {
				return err
			}
		}
		return nil
	case !info.Mode().IsRegular():
		return model.Errorf(model.Invalid, "%s is neither a file nor a folder. Take it out.", name)
	}
	r.size += info.Size()
	if err := model.CheckSkillSize(len(r.files)+1, r.size); err != nil {
		return err
	}
	content, err := fs.ReadFile(r.folder, name)
	if err != nil {
		return unreadable(name, err)
	}
	r.files = append(r.files, model.SkillFile{Path: name, Content: content, Executable: info.Mode()&0o100 != 0})
	return nil
}
