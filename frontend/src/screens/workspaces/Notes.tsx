import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas, Workspace } from "@/api/records";
import { useStale } from "@/live/connection";
import { authorOf } from "@/records/message/author";
import { exact } from "@/text/exact";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Dialog } from "@/ui/Dialog";
import { DialogButton, EditButton } from "@/ui/DialogButton";
import { Field, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";

type Note = Schemas["Note"];

/** What later runs in a workspace are told. A note is shown as they get it, with nothing hidden. */
export function Notes({ workspace: { id, name } }: { workspace: Workspace }) {
  const query = useQuery(wholeList(["note", "of", id], (paging) => api.GET("/workspaces/{id}/notes", at(id, paging))));
  const stale = useStale(query);
  return (
    <section aria-label={`Notes of ${name}`} className="flex flex-col gap-1">
      <div className="-my-1 -mr-2 flex items-center justify-between">
        <h3 className="font-medium text-muted text-sm">Notes</h3>
        <DialogButton
          variant="quiet"
          icon={Plus}
          disabled={stale}
          dialog={(close) => <NoteDialog workspaceId={id} onClose={close} />}
        >
          New note
        </DialogButton>
      </div>
      <Loaded what="the notes" query={query}>
        {(notes) =>
          notes.length === 0 ? (
            <p className="text-muted">None yet. Agents save what they learn here, and later runs are told it.</p>
          ) : (
            <ul className="flex flex-col gap-2">
              {notes.map((note) => (
                <Row key={note.id} note={note} stale={stale} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}

function Row({ note, stale }: { note: Note; stale: boolean }) {
  const { id, workspaceId, text, taskKey, updatedAt } = note;
  return (
    <li className="-mr-2 flex items-start">
      <div className="wrap-anywhere min-w-0 flex-1 pr-2">
        <p>{exact(text)}</p>
        <p className="text-muted text-sm">
          {authorOf(note)}
          {taskKey && `, on ${taskKey}`} · <RelativeTime at={updatedAt} />
        </p>
      </div>
      <EditButton
        name="the note"
        disabled={stale}
        dialog={(close) => <NoteDialog workspaceId={workspaceId} note={note} onClose={close} />}
      />
      <RemoveButton
        name="the note"
        effect="Later runs are no longer told it."
        disabled={stale}
        act={() => api.DELETE("/notes/{id}", at(id))}
      />
    </li>
  );
}

function NoteDialog({ workspaceId, note, onClose }: { workspaceId: string; note?: Note; onClose(): void }) {
  const save = (field: (name: string) => string) => {
    const body = { text: field("text") };
    return note
      ? api.PATCH("/notes/{id}", { ...at(note.id), body })
      : api.POST("/workspaces/{id}/notes", { ...at(workspaceId), body });
  };
  return (
    <Dialog title={note ? "Edit the note" : "New note"} onClose={onClose}>
      <Form
        draft={`note ${note?.id ?? workspaceId}`}
        submitLabel="Save"
        submit={save}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="Note" hint="One short fact. Agents cannot change a note that you have written or edited.">
          <TextArea
            name="text"
            required
            autoFocus
            placeholder="The tests need the database: make db"
            defaultValue={note?.text}
          />
        </Field>
      </Form>
    </Dialog>
  );
}
