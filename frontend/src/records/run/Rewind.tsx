import { useQuery } from "@tanstack/react-query";
import { History, Undo2 } from "lucide-react";
import type { ComponentProps } from "react";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { isTransient } from "@/api/problem";
import type { Run, Schemas } from "@/api/records";
import { FileLabel } from "@/records/workspace/FileLabel";
import { visible } from "@/text/exact";
import { counted } from "@/text/format";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";

const effects = { added: "comes back", modified: "is reverted", deleted: "is removed", renamed: "moves back" };

/** Offered on a work run that has ended. */
export function RewindButton({ run, ...button }: { run: Run } & ComponentProps<typeof Button>) {
  if (run.step !== "work" || !run.endedAt || run.rewindId) return null;
  return (
    <DialogButton icon={History} {...button} dialog={(close) => <RewindDialog run={run} onClose={close} />}>
      Rewind
    </DialogButton>
  );
}

function RewindDialog({ run, onClose }: { run: Run; onClose(): void }) {
  // The plan is never cached, because the app sends no event when someone edits a file.
  const query = useQuery({
    queryKey: ["diff", "rewind", run.id],
    queryFn: () => answer(api.GET("/runs/{id}/rewind", at(run.id))),
    meta: { taskId: run.taskId },
    gcTime: 0,
  });
  const rewind = async () => {
    const { fileCount } = await answer(api.POST("/runs/{id}/rewind", at(run.id)));
    toast(`Rewound ${run.taskKey}, and ${counted(fileCount, "file")} with it`);
  };
  const refusal = query.error && !isTransient(query.error) ? query.error.message : conflictsOf(query.data);
  return (
    <Dialog title={`Rewind ${run.taskKey} to before this run?`} onClose={onClose}>
      {refusal ? (
        <div className="flex flex-col gap-3.5">
          <Notice tone="bad">{refusal}</Notice>
          <div className="flex justify-end gap-2">
            <Button onClick={onClose}>Cancel</Button>
            <Button onClick={() => query.refetch()}>Check again</Button>
          </div>
        </div>
      ) : (
        <Loaded what="what the rewind would change" query={query}>
          {(plan) => (
            <Form submitLabel="Rewind" submit={rewind} onDone={onClose} onCancel={onClose}>
              <Plan {...plan} />
            </Form>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

function conflictsOf(plan?: Schemas["RewindPlan"]) {
  if (!plan?.conflicts.length) return undefined;
  const paths = plan.conflicts.map(visible).join("\n");
  return `It cannot be rewound, since someone else has changed these files meanwhile. Undo or move those changes first.\n\n${paths}`;
}

function Plan({ runCount, files, fileCount }: Schemas["RewindPlan"]) {
  return (
    <>
      <p>
        This takes back {counted(runCount, "run")}, with {runCount === 1 ? "its transcript" : "their transcripts"} and
        reviews, and changes {fileCount ? counted(fileCount, "file") : "no file"}. The task then waits until you resume
        it in a new conversation. You can undo the rewind, also later.
      </p>
      {fileCount > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <ul aria-label="Files" tabIndex={0} className="max-h-64 divide-y overflow-y-auto rounded-md border">
          {files.map((file) => (
            <li key={file.path} className="flex items-baseline gap-2 px-2.5 py-1">
              <FileLabel file={file} note={effects[file.status]} />
            </li>
          ))}
          {fileCount > files.length && (
            <li className="px-2.5 py-1 text-muted">And {counted(fileCount - files.length, "more file")}.</li>
          )}
        </ul>
      )}
    </>
  );
}

/** Shown for as long as the task's last rewind can be undone. `only` limits that to one rewind. */
export function UndoRewind({ taskId, only, stale }: { taskId: string; only?: string; stale?: boolean }) {
  const rewinds = useQuery({
    ...wholeList(["rewind", "of", taskId], (paging) => api.GET("/tasks/{id}/rewinds", at(taskId, paging))),
    meta: { taskId },
  });
  const last = rewinds.data?.find(({ undoable }) => undoable);
  if (!last || (only && only !== last.id)) return null;
  return (
    <ActionButton icon={Undo2} disabled={stale} act={() => api.POST("/rewinds/{id}/undo", at(last.id))}>
      Undo the rewind
    </ActionButton>
  );
}
