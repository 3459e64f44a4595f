// Package dialog shows native message boxes. Wails' own can label their buttons
// only on macOS: elsewhere they offer Yes and No, and on Windows no way to cancel.
//
// Each function takes the context that Wails gave the window, and returns when the person has answered.
package dialog

// Choice is what the person wants for the live runs when the window closes.
type Choice int

// The answers to AskToClose.
const (
	Cancel Choice = iota
	Stop
	KeepWorking
)
