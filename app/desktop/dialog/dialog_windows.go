//go:build desktop

package dialog

import (
	"context"

	"golang.org/x/sys/windows"
)

// What MessageBox returns for Yes and No.
const idYes, idNo = 6, 7

// AskToClose asks what becomes of the live runs.
func AskToClose(_ context.Context, heading string) Choice {
	text := closeDetail + "\n\nKeep working?\nYes: " + keepLabel + "\nNo: " + stopLabel
	return map[int32]Choice{idYes: KeepWorking, idNo: Stop}[show(heading, text, windows.MB_YESNOCANCEL|windows.MB_ICONQUESTION)]
}

// Tell shows an error.
func Tell(_ context.Context, heading, detail string) { show(heading, detail, windows.MB_ICONERROR) }

func show(heading, text string, kind uint32) int32 {
	caption, _ := windows.UTF16PtrFromString(heading)
	body, _ := windows.UTF16PtrFromString(text)
	pressed, _ := windows.MessageBox(0, body, caption, kind|windows.MB_SETFOREGROUND|windows.MB_TOPMOST)
	return pressed
}
