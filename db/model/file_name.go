package model

import (
	"cmp"
	"path"
	"strings"
	"unicode"
)

// maxFileNameBytes leaves room below the 255 of most file systems for a " (2)".
const maxFileNameBytes = 200

// PortableName returns the last part of a path as a name that every file system
// takes, and that shows as what it is.
func PortableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	if len(name) > maxFileNameBytes {
		stem, extension := splitExtension(name)
		name = strings.ToValidUTF8(stem[:maxFileNameBytes-len(extension)], "") + extension
	}
	name = strings.TrimRight(strings.TrimSpace(name), ". ")
	// Windows takes these for devices, whatever their extension.
	switch device, _, _ := strings.Cut(strings.ToUpper(name), "."); {
	case device == "CON", device == "PRN", device == "AUX", device == "NUL",
		len(device) == 4 && (device[:3] == "COM" || device[:3] == "LPT") && unicode.IsDigit(rune(device[3])):
		name = "_" + name
	}
	return cmp.Or(name, "file")
}

func splitExtension(name string) (stem, extension string) {
	const longest = 16
	extension = path.Ext(name)
	if len(extension) > longest || extension == name {
		return name, ""
	}
	return strings.TrimSuffix(name, extension), extension
}
