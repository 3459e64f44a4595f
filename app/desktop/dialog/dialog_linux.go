//go:build desktop

package dialog

/*
#cgo pkg-config: gtk+-3.0
#include <stdlib.h>
#include <gtk/gtk.h>

typedef struct {
	GtkMessageType type;
	char *heading, *detail;
	// labels has one button on each line. The last is the default.
	char *labels;
	GAsyncQueue *answer;
} Box;

static void respond(GtkDialog *dialog, int response, gpointer answer) {
	gtk_widget_destroy(GTK_WIDGET(dialog));
	// Escape counts as the first button. A queue cannot hold a zero.
	g_async_queue_push(answer, GINT_TO_POINTER(MAX(response, 0) + 1));
}

static GtkWindow *shown_window(void) {
	GtkWindow *found = NULL;
	GList *windows = gtk_window_list_toplevels();
	for (GList *at = windows; at; at = at->next)
		if (gtk_widget_get_visible(at->data) && !GTK_IS_DIALOG(at->data) && gtk_window_get_window_type(at->data) == GTK_WINDOW_TOPLEVEL)
			found = at->data;
	g_list_free(windows);
	return found;
}

static gboolean present(gpointer data) {
	Box *box = data;
	GtkWidget *dialog = gtk_message_dialog_new(shown_window(), GTK_DIALOG_MODAL, box->type, GTK_BUTTONS_NONE, "%s", box->heading);
	gtk_message_dialog_format_secondary_text(GTK_MESSAGE_DIALOG(dialog), "%s", box->detail);
	gtk_window_set_title(GTK_WINDOW(dialog), box->heading);
	gtk_window_set_skip_taskbar_hint(GTK_WINDOW(dialog), shown_window() != NULL);
	char **labels = g_strsplit(box->labels, "\n", -1);
	for (int i = 0; labels[i]; i++) {
		gtk_dialog_add_button(GTK_DIALOG(dialog), labels[i], i);
		gtk_dialog_set_default_response(GTK_DIALOG(dialog), i);
	}
	g_strfreev(labels);
	g_signal_connect(dialog, "response", G_CALLBACK(respond), box->answer);
	gtk_window_present(GTK_WINDOW(dialog));
	return G_SOURCE_REMOVE;
}

// ask returns the index of the button that was pressed. It must not be called from the main loop.
static int ask(GtkMessageType type, char *heading, char *detail, char *labels) {
	Box box = {type, heading, g_utf8_make_valid(detail, -1), labels, g_async_queue_new()};
	g_idle_add(present, &box);
	int pressed = GPOINTER_TO_INT(g_async_queue_pop(box.answer)) - 1;
	g_async_queue_unref(box.answer);
	g_free(box.detail);
	return pressed;
}
*/
import "C"

import (
	"context"
	"strings"
	"unsafe"
)

// AskToClose asks what becomes of the live runs.
func AskToClose(_ context.Context, heading string) Choice {
	return []Choice{Cancel, Stop, KeepWorking}[show(C.GTK_MESSAGE_QUESTION, heading, closeDetail, cancelLabel, stopLabel, keepLabel)]
}

// Tell shows an error.
func Tell(_ context.Context, heading, detail string) {
	show(C.GTK_MESSAGE_ERROR, heading, detail, "Close")
}

func show(kind C.GtkMessageType, heading, detail string, labels ...string) (pressed int) {
	// The underscore gives each button its first letter as a key, with Alt.
	texts := []*C.char{C.CString(heading), C.CString(detail), C.CString("_" + strings.Join(labels, "\n_"))}
	pressed = int(C.ask(kind, texts[0], texts[1], texts[2]))
	for _, text := range texts {
		C.free(unsafe.Pointer(text))
	}
	return pressed
}
