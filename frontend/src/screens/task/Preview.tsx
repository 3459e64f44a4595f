import { useQuery } from "@tanstack/react-query";
import { AppWindow, CircleStop, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { isRemote } from "@/api/access";
import { answer, api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { useAtTheComputer } from "@/api/rights";
import { useWorkspaces } from "@/records/workspace/queries";
import { ExternalLink } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { Printed } from "@/ui/Printed";

interface Props {
  task: Task;
  stale: boolean;
}

const isOn = (status?: string) => status === "starting" || status === "ready";

/** The app sends no event for a line of the log, so that is polled while it shows. */
function usePreview({ id, effectiveWorkspaceId }: Task, followsLog = false) {
  return useQuery({
    queryKey: ["preview", id],
    queryFn: () => answer(api.GET("/tasks/{id}/preview", at(id))),
    enabled: Boolean(byId(useWorkspaces(), effectiveWorkspaceId)?.previewCommand),
    refetchInterval: ({ state }) =>
      (state.data?.status === "starting" || (followsLog && isOn(state.data?.status))) && 1000,
    meta: { taskId: id },
  }).data;
}

export function PreviewButton({ task, stale }: Props) {
  const atTheComputer = useAtTheComputer();
  const preview = usePreview(task);
  const open = task.status !== "done" && task.status !== "cancelled";
  if (!preview || isOn(preview.status) || !open || !task.folder || !atTheComputer) return null;
  return (
    <ActionButton
      variant="quiet"
      icon={AppWindow}
      disabled={stale}
      act={() => api.POST("/tasks/{id}/preview", at(task.id))}
    >
      Try it
    </ActionButton>
  );
}

/** The link to a task's preview, and its log. */
export function PreviewBar({ task, stale }: Props) {
  const [chosen, choose] = useState<boolean>();
  const preview = usePreview(task, chosen);
  if (!preview || preview.status === "off") return null;
  const { status, url, log, detail } = preview;
  const showsLog = chosen ?? status === "starting";
  return (
    <section aria-label="Preview" className="flex shrink-0 flex-col gap-1 border-b px-4 py-1.5">
      <div className="-mr-2 flex items-center gap-2">
        {status === "starting" ? (
          <LoaderCircle aria-hidden className="size-3.5 shrink-0 text-accent motion-safe:animate-spin" />
        ) : (
          <AppWindow aria-hidden className={`size-3.5 shrink-0 ${status === "ready" ? "text-good" : "text-muted"}`} />
        )}
        <p role="status" className="wrap-anywhere min-w-0 flex-1">
          {status === "starting" && "The preview is starting…"}
          {status === "ended" && plain(detail)}
          {status === "ready" && isRemote && "The preview is ready. It opens only on the computer that runs Agentco."}
          {status === "ready" && !isRemote && (
            <ExternalLink href={url} className="text-accent underline underline-offset-2">
              Open the preview
            </ExternalLink>
          )}
        </p>
        <Button variant="quiet" aria-expanded={showsLog} onClick={() => choose(!showsLog)}>
          Log
        </Button>
        {isOn(status) && (
          <ActionButton
            variant="quiet"
            icon={CircleStop}
            disabled={stale}
            act={() => api.DELETE("/tasks/{id}/preview", at(task.id))}
          >
            Stop the preview
          </ActionButton>
        )}
      </div>
      {showsLog && <Printed label="Log of the preview" text={log || "It has printed nothing."} />}
    </section>
  );
}
