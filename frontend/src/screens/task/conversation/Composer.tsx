import clsx from "clsx";
import { CornerUpLeft, Zap } from "lucide-react";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { useAgents } from "@/records/agent/queries";
import { useConnectors } from "@/records/connector/queries";
import { MentionBox } from "@/records/message/MentionBox";
import { Replying } from "@/records/message/Replying";
import { sendBack, sendComments, useUnsent } from "@/records/review/unsentComments";
import { upload, useIncomingFiles } from "@/records/task/attach";
import { ChosenFiles } from "@/records/task/ChosenFiles";
import { useValue, Value } from "@/state/value";
import { counted } from "@/text/format";
import { useFieldAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { RestoredDraft } from "@/ui/DraftNotices";
import { useNarrow } from "@/ui/device";
import { Field } from "@/ui/Field";
import { submitOnShortcut } from "@/ui/Form";
import { dropSent, useDraft } from "@/ui/useDraft";

type Way = "comment" | "now" | "back";

/** By task, the files that wait in its box. Like its text, they stay while the box is not shown. */
const chosen = new Value<Record<string, File[]>>({});

/** The one box in which the person writes on a task. Pasted files and unsent comments on lines go with it. */
export function Composer({ task, stale }: { task: Task; stale: boolean }) {
  const key = `comment ${task.id}`;
  const [draft, setDraft] = useDraft(key);
  const files = useValue(chosen)[task.id] ?? [];
  const setFiles = (next: File[]) => chosen.set({ ...chosen.get(), [task.id]: next });
  useIncomingFiles((added) => setFiles([...files, ...added]));
  const unsent = useUnsent(task.id).length;
  const agent = byId(useAgents(), task.assigneeAgentId);
  const connector = byId(useConnectors(), agent?.connectorId);
  const listens = task.status === "in_progress" && connector !== undefined && connector.kind !== "process";

  const sending = useFieldAction(async (way: Way) => {
    const names: string[] = [];
    for (const file of files) {
      const name = await upload(task.id, file).catch((error: Error) => {
        throw new Error(`${file.name} was not attached. ${error.message}`);
      });
      names.push(name);
      setFiles(chosen.get()[task.id]?.filter((other) => other !== file) ?? []);
    }
    // A live run gets an image only with a comment.
    const text = draft.trim() || files.length === 0 ? draft : `See ${names.join(", ")}.`;
    if (way === "back") await sendBack(task.id, text);
    else await sendComments(task.id, text, way === "now");
    dropSent(key, draft);
  });
  const empty = !(draft.trim() || files.length > 0 || unsent > 0);
  const disabled = stale || sending.isPending || empty;
  const narrow = useNarrow();
  const invitation = narrow ? "Write a comment" : "Write a comment. @Name gets that agent's reply.";
  const send = (way: Way) => disabled || sending.mutate(way);
  return (
    <form
      aria-label="Write"
      className="flex shrink-0 flex-col gap-2 border-t px-4 py-3 max-md:gap-0 max-md:px-3 max-md:py-2"
      onKeyDown={submitOnShortcut}
      onSubmit={(event) => {
        event.preventDefault();
        send("comment");
      }}
    >
      <RestoredDraft draft={key} />
      <ChosenFiles files={files} onChange={setFiles} />
      <Field label="New comment" labelHidden error={sending.refusal}>
        <MentionBox
          sendsOnEnter
          rows={Math.min(8, Math.max(narrow && empty ? 1 : 2, draft.split("\n").length))}
          placeholder={listens ? `Tell ${agent?.name} something while it works` : invitation}
          className="resize-none max-md:field-sizing-content max-md:max-h-36"
          value={draft}
          onChange={setDraft}
        />
      </Field>
      {/* A narrow screen has the buttons only once there is something to send. */}
      <div
        className={clsx(
          "flex items-center justify-end gap-x-2 max-md:flex-wrap max-md:*:data-button:mt-2",
          empty && "max-md:*:data-button:hidden",
        )}
      >
        <div className="min-w-0 flex-1 max-md:basis-full max-md:*:min-h-0">
          <Replying here={({ taskId }) => taskId === task.id}>
            {unsent > 0 && `With ${counted(unsent, "comment")} on lines`}
          </Replying>
        </div>
        {listens && (
          <Button
            icon={Zap}
            title="Stop what the agent is doing, so that it reads this now"
            disabled={disabled}
            onClick={() => send("now")}
          >
            Send now
          </Button>
        )}
        {task.status === "in_review" && (
          <Button
            icon={CornerUpLeft}
            title="Return the work to its agent with this"
            disabled={disabled}
            onClick={() => send("back")}
          >
            Request changes
          </Button>
        )}
        <Button type="submit" variant={narrow ? "primary" : "secondary"} disabled={disabled}>
          {listens ? "Send" : "Comment"}
        </Button>
      </div>
    </form>
  );
}
