import { useEffect, useRef } from "react";
import { api, at } from "@/api/client";
import { useValue, Value } from "@/state/value";
import { TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useDraft } from "@/ui/useDraft";
import { Comment, PlaceLabel } from "../tabs/Comment";
import type { Place } from "../tabs/place";
import type { Remark } from "./rows";

/** By task, the places at which a comment is being written. They stay while another tab or screen shows. */
const writing = new Value<Record<string, Place[]>>({});

/** Only the box that was just asked for takes the focus, not one that scrolls back into view. */
let asked: { key: string; opener: HTMLElement } | undefined;

const draftKey = (taskId: string, { path, line, quote }: Place) => JSON.stringify([taskId, path, line, quote]);

function setWriting(taskId: string, place: Place, open: boolean) {
  const others = (writing.get()[taskId] ?? []).filter((other) => draftKey(taskId, other) !== draftKey(taskId, place));
  writing.set({ ...writing.get(), [taskId]: open ? [...others, place] : others });
}

export const useWriting = (taskId: string) => useValue(writing)[taskId];

export function beginComment(taskId: string, place: Place, opener: HTMLElement) {
  asked = { key: draftKey(taskId, place), opener };
  setWriting(taskId, place, true);
}

interface Props {
  taskId: string;
  remarks: Remark[];
  stale: boolean;
  /** They stand apart from their lines, so each names its own. */
  adrift?: boolean;
}

export function Remarks({ taskId, remarks, stale, adrift }: Props) {
  return (
    <div className="border-y bg-page *:last:border-b-0">
      {remarks.map((remark) =>
        "id" in remark ? (
          <Comment key={remark.id} comment={remark} stale={stale} inDiff underLine={!adrift} />
        ) : (
          <NewComment key={draftKey(taskId, remark)} taskId={taskId} place={remark} adrift={adrift} />
        ),
      )}
    </div>
  );
}

function NewComment({ taskId, place, adrift }: { taskId: string; place: Place; adrift?: boolean }) {
  const key = draftKey(taskId, place);
  const [body, setBody] = useDraft(key);
  const box = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<HTMLElement>(null);
  useEffect(() => {
    if (asked?.key !== key) return;
    opener.current = asked.opener;
    asked = undefined;
    box.current?.focus();
  });
  const close = () => {
    setWriting(taskId, place, false);
    opener.current?.focus();
  };
  const discard = () => {
    setBody("");
    close();
  };
  return (
    <div className="flex flex-col gap-1.5 border-b bg-page px-4 py-3">
      {adrift && <PlaceLabel {...place} />}
      <Form
        submitLabel="Comment"
        submit={() => api.POST("/tasks/{id}/comments", { ...at(taskId), body: { ...place, body } })}
        onDone={discard}
        onCancel={discard}
      >
        <TextArea
          ref={box}
          required
          rows={3}
          aria-label={`Comment on line ${place.line}`}
          placeholder="The agent gets this when you send the work back"
          value={body}
          onChange={({ target }) => setBody(target.value)}
          // What was typed is there again when the line is next chosen.
          onKeyDown={({ key, nativeEvent }) => key === "Escape" && !nativeEvent.isComposing && close()}
        />
      </Form>
    </div>
  );
}
