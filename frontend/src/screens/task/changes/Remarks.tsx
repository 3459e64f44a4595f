import { Pencil, Trash2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { fieldProblem } from "@/api/problem";
import type { Task } from "@/api/records";
import { addUnsent, dropUnsent, type Place, type UnsentComment } from "@/records/review/unsentComments";
import { Markdown } from "@/text/Markdown";
import { Button } from "@/ui/Button";
import { RestoredDraft } from "@/ui/DraftNotices";
import { useTouch } from "@/ui/device";
import { Field, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { discardDraft, setDraft, useDraft } from "@/ui/useDraft";
import { Card } from "../conversation/Card";
import { Comment, PlaceLabel } from "../conversation/Comment";
import type { Remark } from "./rows";
import { beginWriting, draftKey, endWriting, takeRequest } from "./writing";

interface Props {
  task: Task;
  remarks: Remark[];
  stale: boolean;
  /** They stand apart from their lines, so each names its own. */
  adrift?: boolean;
}

export function Remarks({ task, remarks, stale, adrift }: Props) {
  return (
    <div className="border-y bg-page py-1">
      {remarks.map((remark) => {
        if ("id" in remark)
          return <Comment key={remark.id} comment={remark} task={task} stale={stale} underLine={!adrift} />;
        const key = draftKey(task.id, remark);
        if ("body" in remark)
          return <NotSent key={key + remark.body} taskId={task.id} comment={remark} adrift={adrift} />;
        return <NewComment key={key} taskId={task.id} place={remark} adrift={adrift} />;
      })}
    </div>
  );
}

function NotSent({ taskId, comment, adrift }: { taskId: string; comment: UnsentComment; adrift?: boolean }) {
  const { body, ...place } = comment;
  const edit = () => {
    setDraft(draftKey(taskId, place), body);
    dropUnsent(taskId, comment);
    beginWriting(taskId, place);
  };
  const aside = (
    <>
      <Button variant="quiet" icon={Pencil} aria-label="Edit the unsent comment" onClick={edit} />
      <Button
        variant="quiet"
        icon={Trash2}
        aria-label="Discard the unsent comment"
        onClick={() => dropUnsent(taskId, comment)}
      />
    </>
  );
  return (
    <Card own label="Unsent comment" heading="Not sent yet" aside={aside}>
      {adrift && <PlaceLabel {...place} />}
      <Markdown text={body} />
    </Card>
  );
}

function NewComment({ taskId, place, adrift }: { taskId: string; place: Place; adrift?: boolean }) {
  const key = draftKey(taskId, place);
  const [body, setBody] = useDraft(key);
  const box = useRef<HTMLTextAreaElement>(null);
  const touch = useTouch();
  const opener = useRef<HTMLElement>(undefined);
  useEffect(() => {
    const request = takeRequest(key);
    if (!request) return;
    opener.current = request.opener;
    box.current?.focus();
  });
  const close = () => {
    endWriting(taskId, place);
    opener.current?.focus();
  };
  const discard = () => {
    discardDraft(key);
    close();
  };
  const add = async () => {
    if (!body.trim()) throw fieldProblem("body", "is required.");
    addUnsent(taskId, { ...place, body });
    setBody("");
  };
  return (
    <div className="flex flex-col gap-1.5 bg-page px-4 py-2">
      {adrift && <PlaceLabel {...place} />}
      <Form submitLabel="Add comment" submit={add} onDone={close} onCancel={discard}>
        <RestoredDraft draft={key} />
        <Field
          labelHidden
          label={place.endLine ? `Comment on lines ${place.line} to ${place.endLine}` : `Comment on line ${place.line}`}
        >
          <TextArea
            name="body"
            ref={box}
            required
            rows={3}
            placeholder={`${touch ? "" : "Shift and a click on another line's number make it a range. "}Your comments are sent together.`}
            value={body}
            onChange={({ target }) => setBody(target.value)}
            // What was typed is there again when the line is next chosen.
            onKeyDown={({ key, nativeEvent }) => key === "Escape" && !nativeEvent.isComposing && close()}
          />
        </Field>
      </Form>
    </div>
  );
}
