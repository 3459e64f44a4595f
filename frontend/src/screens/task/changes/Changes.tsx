import { useQuery } from "@tanstack/react-query";
import { FileDiff, FolderX } from "lucide-react";
import { useState } from "react";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { diffQuery } from "@/records/review/SecretsFound";
import { useWorkspaces } from "@/records/workspace/queries";
import { Command } from "@/ui/Command";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import { Files } from "./Files";
import { Unsent } from "./Unsent";

/** The files of a live run are read only while they show, and not while the window is hidden. */
const liveEveryMs = 1000;

/** A task's diff. It fills a flex column. narrow leaves out the file tree at first. */
export function Changes({ task, stale, narrow }: { task: Task; stale: boolean; narrow?: boolean }) {
  const [since, setSince] = useState<"review">();
  const query = useQuery({
    ...diffQuery(task.id, since),
    refetchInterval: (task.status === "in_progress" || task.takenOver) && liveEveryMs,
    // Back from their editor, the person expects to see what they have changed.
    refetchOnWindowFocus: true,
  });
  const workspaces = useWorkspaces();
  const workspace = byId(workspaces, task.effectiveWorkspaceId);
  // Work that was done in git keeps its diff when the task moves to another folder.
  const nothingRecorded = query.error || query.data?.fileCount === 0;
  if (nothingRecorded && workspaces.data && !workspace?.git) {
    return (
      <Empty icon={FolderX} title="This folder is not in git">
        So it has no diff, rewind or merge, and the agent changes its files directly.{" "}
        {workspace ? (
          <>
            To have them from the next run on, run <Command>git init</Command> in {workspace.localPath}.
          </>
        ) : (
          "To have them, give the task a workspace that is a git repository."
        )}
      </Empty>
    );
  }
  return (
    <>
      <Loaded what="the changes" query={query}>
        {(diff) =>
          diff.fileCount > 0 || (since && diff.reviewed) ? (
            <Files task={task} diff={diff} stale={stale} narrow={narrow} since={since} onSince={setSince} />
          ) : (
            <Empty icon={FileDiff} title="No changes">
              {task.lastRunId && task.status !== "in_progress"
                ? "The work on this task has changed no file."
                : "What the agent changes appears here as it works."}
            </Empty>
          )
        }
      </Loaded>
      <Unsent task={task} stale={stale} />
    </>
  );
}
