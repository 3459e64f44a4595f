package db

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agentco/agentco/app/pack/frontmatter"
)

// SkillFile is one file of a skill's folder.
type SkillFile struct {
	Path       string `json:"path" doc:"Relative to the folder, with forward slashes."`
	Content    []byte `json:"content"`
	Executable bool   `json:"executable,omitempty"`
}

// The limits of a skill's folder, which in base64 fits one request.
const (
	MaxSkillFiles = 2000
	MaxSkillBytes = 25 << 20
	maxSkillPath  = 240
)

// SkillMain is the file that makes a folder a skill.
const SkillMain = "SKILL.md"

// CheckSkillSize refuses a folder that is too large, so that a caller can do so before reading it all.
func CheckSkillSize(files int, bytes int64) error {
	if files <= MaxSkillFiles && bytes <= MaxSkillBytes {
		return nil
	}
	return Errorf(Invalid, "The folder is past the limit for a skill, of %d files and %d MB in all. Take out what the instructions do not use.", MaxSkillFiles, MaxSkillBytes>>20)
}

// mainFile is written anew, so that every CLI can parse its front matter. That has no other
// keys, since some (allowed-tools, hooks) would allow what an agent's autonomy does not.
func (skill Skill) mainFile() SkillFile {
	text := "---\nname: " + strconv.Quote(skill.Name) + "\ndescription: " + strconv.Quote(skill.Description) + "\n---\n\n" + skill.Instructions + "\n"
	return SkillFile{Path: SkillMain, Content: []byte(text)}
}

// unpack fills the fields that are not set from the folder's SKILL.md, and returns its other files.
func (f *SkillFields) unpack() ([]SkillFile, error) {
	if f.Folder == nil {
		return nil, nil
	}
	if err := checkSkillPaths(f.Folder); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(f.Folder, func(file SkillFile) bool { return strings.EqualFold(file.Path, SkillMain) })
	if at < 0 {
		return nil, Errorf(Invalid, "The folder has no %s at its top. Choose the folder of one skill.", SkillMain)
	}
	doc := frontmatter.Parse(SkillMain, f.Folder[at].Content)
	var missing string
	if f.Description == nil {
		if f.Description = new(doc.Get("description").Prose()); *f.Description == "" {
			missing = "description"
		}
	}
	if f.Name == nil {
		if f.Name = new(doc.Get("name").Text()); *f.Name == "" {
			missing = "name"
		}
	}
	f.Instructions = cmp.Or(f.Instructions, &doc.Body)
	switch {
	case doc.Err() != nil:
		return nil, Errorf(Invalid, "%v", doc.Err())
	case missing != "" && !doc.HasFront:
		return nil, Errorf(Invalid, `%s has no front matter. Start it with four lines: "---", "name: ...", "description: ..." and "---".`, SkillMain)
	case missing != "":
		return nil, Errorf(Invalid, `The front matter of %s has no %s. Add a line that starts with "%[2]s: ".`, SkillMain, missing)
	}
	return slices.Concat(f.Folder[:at], f.Folder[at+1:]), nil
}

func checkSkillPaths(files []SkillFile) error {
	var size int64
	taken := map[string]bool{}
	for i, file := range files {
		size += int64(len(file.Content))
		if err := CheckSkillSize(i+1, size); err != nil {
			return err
		}
		parts := strings.Split(file.Path, "/")
		switch {
		case parts[0] == "" || slices.Contains(parts, ".."):
			return Errorf(Invalid, "The path %.300q leaves the skill's folder. Give it from the top of the folder, without \"..\".", file.Path)
		case len(file.Path) > maxSkillPath || slices.ContainsFunc(parts, func(part string) bool { return portableName(part) != part }):
			return Errorf(Invalid, `The path %.300q is not one that every system can have. Keep it within %d bytes, and without \ < > : " | ? * or a dot at its end.`, file.Path, maxSkillPath)
		case taken[strings.ToLower(file.Path)]:
			return Errorf(Invalid, "The folder has %s twice, if case is ignored. Rename one.", file.Path)
		}
		taken[strings.ToLower(file.Path)] = true
	}
	for _, file := range files {
		for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
			if taken[strings.ToLower(dir)] {
				return Errorf(Invalid, "%s is both a file and a folder. Rename one.", dir)
			}
		}
	}
	return nil
}
