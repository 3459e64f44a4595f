//go:build desktop

package desktop

import (
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

func (w *window) menu() *menu.Menu {
	send := func(name string) menu.Callback {
		return func(*menu.CallbackData) { w.send(command{Name: name}) }
	}
	file, view := menu.NewMenu(), menu.NewMenu()
	file.AddText("New Task", keys.CmdOrCtrl("n"), send("new-task"))
	file.AddText("Settings", keys.CmdOrCtrl(","), send("settings"))
	file.AddSeparator()
	view.AddText("Command Palette", keys.CmdOrCtrl("k"), send("palette"))
	view.AddText("Reload", keys.CmdOrCtrl("r"), func(*menu.CallbackData) { runtime.WindowReload(w.native()) })
	quit := func(*menu.CallbackData) { w.requestClose() }

	if goruntime.GOOS == "darwin" {
		file.AddText("Close Window", keys.CmdOrCtrl("w"), quit)
		// Without the Edit menu, copy and paste have no keys on macOS.
		return menu.NewMenuFromItems(menu.AppMenu(), menu.SubMenu("File", file), menu.EditMenu(), menu.SubMenu("View", view), menu.WindowMenu())
	}
	file.AddText("Quit", keys.CmdOrCtrl("q"), quit)
	return menu.NewMenuFromItems(menu.SubMenu("File", file), menu.SubMenu("View", view))
}
