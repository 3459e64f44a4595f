package engine

import (
	"encoding/base64"
	"encoding/binary"
	"unicode/utf16"
)

// shellCommand encodes a line for PowerShell, so that no quoting can change it.
func shellCommand(line string) []string {
	script := utf16.Encode([]rune(line + "\nif (-not $?) { exit [Math]::Max($LASTEXITCODE, 1) }"))
	encoded, _ := binary.Append(nil, binary.LittleEndian, script)
	return []string{"powershell", "-NoProfile", "-NonInteractive", "-EncodedCommand", base64.StdEncoding.EncodeToString(encoded)}
}
