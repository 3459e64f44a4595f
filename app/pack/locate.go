package pack

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// holds reports whether a folder has a package, and whether it has agent definitions.
func (o *opened) holds(dir string) (company, definitions bool) {
	has := func(dir, name string) bool {
		infos, _ := o.fsys.list(dir)
		return slices.ContainsFunc(infos, func(info fs.FileInfo) bool { return strings.EqualFold(info.Name(), name) })
	}
	return !o.Definitions && has(dir, companyFile), has(path.Join(dir, path.Dir(definitionsDir)), path.Base(definitionsDir))
}

// locate returns the folder that holds the package, or else the definitions. It looks into a folder that only wraps it.
func (o *opened) locate() (top string, definitions bool, err error) {
	top = o.Subfolder
	infos, err := o.fsys.list(top)
	if all, _ := o.fsys.list("."); err != nil && len(all) == 1 {
		top = path.Join(all[0].Name(), o.Subfolder)
		infos, err = o.fsys.list(top)
	}
	if err != nil {
		return "", false, model.ErrorAt("subfolder", "", invalid("%s has no folder %q. Give the package's path from its top.", o.name, o.Subfolder))
	}
	for range maxDepth {
		if company, definitions := o.holds(top); company || definitions {
			return top, !company, nil
		}
		if len(infos) != 1 || !infos[0].IsDir() {
			break
		}
		top = path.Join(top, infos[0].Name())
		infos, _ = o.fsys.list(top)
	}
	var packages []string
	for _, info := range infos {
		if company, _ := o.holds(path.Join(top, info.Name())); info.IsDir() && company {
			packages = append(packages, path.Join(top, info.Name()))
		}
	}
	switch {
	case o.Definitions:
		return "", false, invalid("%s has no folder %s, so it defines no agents.", o.name, definitionsDir)
	case len(packages) == 0:
		return "", false, model.ErrorAt("source", "", invalid("%s has neither a %s nor a folder %s at its top. Give the folder that has one.", o.name, companyFile, definitionsDir))
	case len(packages) > 1 || o.dir != "":
		return "", false, model.ErrorAt("subfolder", "", invalid("%s has no %s at its top. Name one of the packages in it as the subfolder: %.2000s.", o.name, companyFile, strings.Join(packages, ", ")))
	}
	return packages[0], false, nil
}
