import { useState } from "react";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { useFieldAction } from "@/ui/Action";
import { Overtaken, RestoredDraft } from "@/ui/DraftNotices";
import { writeDraft } from "@/ui/draftStore";
import { FieldError, Input } from "@/ui/Field";
import { inWordsOf } from "@/ui/refusal";
import { useDraftText } from "@/ui/useDraftField";

export function Title({ task, stale }: { task: Task; stale: boolean }) {
  const [editing, setEditing] = useState(false);
  const [leftByKey, setLeftByKey] = useState(false);
  if (editing) return <TitleBox task={task} onKey={() => setLeftByKey(true)} onClose={() => setEditing(false)} />;
  return (
    <button
      type="button"
      title="Edit the title"
      // biome-ignore lint/a11y/noAutofocus: it takes back the focus from the box that replaced it
      autoFocus={leftByKey}
      disabled={stale}
      className="block h-7 max-w-full cursor-text truncate rounded-md px-1.5 -outline-offset-2 enabled:hover:bg-hover max-md:h-auto max-md:whitespace-normal max-md:text-left max-md:text-base max-md:leading-5"
      onClick={() => {
        setLeftByKey(false);
        setEditing(true);
      }}
    >
      <span className="max-md:wrap-anywhere max-md:line-clamp-2">{task.title}</span>
    </button>
  );
}

/** Enter saves, and Escape leaves the text as a draft. After a refusal the box stays, with its text. */
function TitleBox({ task, onKey, onClose }: { task: Task; onKey(): void; onClose(): void }) {
  const draft = `title ${task.id}`;
  const [text, setText, overtaken] = useDraftText("title", task.title, draft);
  const [typed, setTyped] = useState(false);
  const rename = useFieldAction(async (title: string) => {
    if (title !== task.title) await editTask(task.id, { title });
    writeDraft(draft, undefined);
    onClose();
  });
  const save = () => rename.isPending || rename.mutate(text.trim());
  return (
    <div>
      <Input
        autoFocus
        aria-label="Title"
        aria-invalid={rename.refusal ? true : undefined}
        className="h-7! px-1.25! -outline-offset-2"
        value={text}
        readOnly={rename.isPending}
        onChange={({ target }) => {
          setText(target.value);
          setTyped(true);
          rename.reset();
        }}
        // Leaving the box saves what was just typed. It saves no old draft, and replaces no newer title.
        onBlur={() => (typed && !overtaken ? save() : onClose())}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
          event.preventDefault();
          onKey();
          if (event.key === "Enter") save();
          else onClose();
        }}
      />
      {/* It is fixed, since the heading cuts off what else leaves it. */}
      <div className="fixed z-20 mt-1 flex max-w-[min(28rem,70vw)] flex-col gap-1.5 whitespace-normal rounded-lg border bg-raised p-2 font-normal text-base shadow-lg empty:hidden">
        {rename.refusal && <FieldError>{inWordsOf({ label: "Title" }, rename.refusal)}</FieldError>}
        <RestoredDraft draft={draft} />
        {overtaken && <Overtaken saved={task.title} />}
      </div>
    </div>
  );
}
