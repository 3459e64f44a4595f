//go:build desktop

package desktop

import (
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/agentco/agentco/db/model"
)

// notify shows notices until the window closes. Where the system has no
// notifications, the log says so and nothing else changes.
func (w *window) notify() {
	ready := false
	show := func(n model.Notice) error {
		if !ready {
			if err := w.startNotifications(); err != nil {
				return err
			}
			ready = true
		}
		return runtime.SendNotification(w.native(), runtime.NotificationOptions{
			ID: n.SubjectID, Title: n.Title, Body: literal(goruntime.GOOS, n.Body),
			Data: map[string]any{"path": n.Path},
		})
	}
	w.link.FollowNotices(w.life, func(n model.Notice) {
		if err := show(n); err != nil {
			w.log.Info("no notification was shown", "title", n.Title, "cause", err)
		}
	})
}

// startNotifications waits for the first notice, since macOS asks the person for permission.
func (w *window) startNotifications() error {
	if err := runtime.InitializeNotifications(w.native()); err != nil {
		return err
	}
	runtime.OnNotificationResponse(w.native(), func(result runtime.NotificationResult) {
		if path, ok := result.Response.UserInfo["path"].(string); ok {
			w.raise()
			w.send(command{Name: "open", Path: path})
		}
	})
	_, err := runtime.RequestNotificationAuthorization(w.native())
	return err
}
