package model

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// SkillFile is one file of a skill's folder.
type SkillFile struct {
	Path       string `json:"path" text:"line" doc:"Relative to the folder, with forward slashes."`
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

// MainFile is written anew, so that every CLI can parse its front matter. That has no other
// keys, since some (allowed-tools, hooks) would allow what an agent's autonomy does not.
func (skill Skill) MainFile() SkillFile {
	text := "---\nname: " + strconv.Quote(skill.Name) + "\ndescription: " + strconv.Quote(skill.Description) + "\n---\n\n" + skill.Instructions + "\n"
	return SkillFile{Path: SkillMain, Content: []byte(text)}
}

// SplitSkillFolder checks the paths of a skill's folder, and returns its SKILL.md and its other files.
func SplitSkillFolder(folder []SkillFile) (main SkillFile, others []SkillFile, err error) {
	if err := CheckSkillPaths(folder); err != nil {
		return main, nil, err
	}
	at := slices.IndexFunc(folder, func(file SkillFile) bool { return strings.EqualFold(file.Path, SkillMain) })
	if at < 0 {
		return main, nil, Errorf(Invalid, "The folder has no %s at its top. Choose the folder of one skill.", SkillMain)
	}
	return folder[at], slices.Concat(folder[:at], folder[at+1:]), nil
}

func CheckSkillPaths(files []SkillFile) error {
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
		case len(file.Path) > maxSkillPath || slices.ContainsFunc(parts, func(part string) bool { return PortableName(part) != part }):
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
