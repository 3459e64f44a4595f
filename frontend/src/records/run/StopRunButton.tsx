import { CircleStop } from "lucide-react";
import { stopRun } from "@/api/writes";
import { ActionButton } from "@/ui/Action";

export function StopRunButton({ runId, stale }: { runId: string; stale?: boolean }) {
  return (
    <ActionButton icon={CircleStop} disabled={stale} act={() => stopRun(runId)}>
      Stop
    </ActionButton>
  );
}
