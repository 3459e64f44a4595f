//go:build desktop

package dialog

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// AskToClose asks what becomes of the live runs.
func AskToClose(native context.Context, heading string) Choice {
	pressed, _ := runtime.MessageDialog(native, runtime.MessageDialogOptions{
		Type: runtime.QuestionDialog, Title: heading, Message: closeDetail,
		Buttons: []string{keepLabel, stopLabel, cancelLabel}, DefaultButton: keepLabel, CancelButton: cancelLabel,
	})
	return map[string]Choice{keepLabel: KeepWorking, stopLabel: Stop}[pressed]
}

// Tell shows an error.
func Tell(native context.Context, heading, detail string) {
	_, _ = runtime.MessageDialog(native, runtime.MessageDialogOptions{Type: runtime.ErrorDialog, Title: heading, Message: detail})
}
