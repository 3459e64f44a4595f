import { useState } from "react";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { useAction } from "@/ui/Action";
import { Input } from "@/ui/Field";

/** Enter, or leaving the box, saves; Escape does not. After a refusal the box stays, with its text. */
export function Title({ task, stale }: { task: Task; stale: boolean }) {
  const [draft, setDraft] = useState<{ from: string; text: string }>();
  const [leftByKey, setLeftByKey] = useState(false);
  const rename = useAction(async (title: string) => {
    if (title !== draft?.from) await editTask(task.id, { title });
    setDraft(undefined);
  });
  if (!draft) {
    return (
      <button
        type="button"
        title="Edit the title"
        // biome-ignore lint/a11y/noAutofocus: it takes back the focus from the box that replaced it
        autoFocus={leftByKey}
        disabled={stale}
        className="block h-7 max-w-full cursor-text truncate rounded-md px-1.5 -outline-offset-2 enabled:hover:bg-hover"
        onClick={() => {
          setLeftByKey(false);
          setDraft({ from: task.title, text: task.title });
        }}
      >
        {task.title}
      </button>
    );
  }
  const save = () => rename.isPending || rename.mutate(draft.text.trim());
  return (
    <Input
      autoFocus
      aria-label="Title"
      className="h-7! px-1.25! -outline-offset-2"
      value={draft.text}
      readOnly={rename.isPending}
      onChange={({ target }) => setDraft({ ...draft, text: target.value })}
      onBlur={save}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
        event.preventDefault();
        setLeftByKey(true);
        if (event.key === "Enter") save();
        else setDraft(undefined);
      }}
    />
  );
}
