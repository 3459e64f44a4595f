import { OctagonX, Play } from "lucide-react";
import { toast } from "sonner";
import { api, at } from "@/api/client";
import { ActionButton } from "@/ui/Action";
import { ConfirmButton } from "@/ui/ConfirmButton";
import { Status } from "@/ui/Status";
import { useCompany } from "./current";
import { LiveRuns } from "./LiveRuns";

export function StopEverything() {
  return (
    <ConfirmButton
      variant="quiet"
      icon={OctagonX}
      verb="Stop"
      name="everything"
      effect={
        <>
          <LiveRuns /> Every company is paused. When you resume one, its stopped tasks go on where they left off.
        </>
      }
      className="flex-1 justify-start! gap-2! px-2! font-normal!"
      act={() => api.POST("/stop-all")}
      onDone={() => toast("Everything is stopped")}
    >
      Stop everything
    </ConfirmButton>
  );
}

export function ResumeCompany() {
  const { id } = useCompany();
  return (
    <ActionButton variant="primary" icon={Play} act={() => api.POST("/companies/{id}/resume", at(id))}>
      Resume company
    </ActionButton>
  );
}

export function HaltedBanner() {
  const { name, status } = useCompany();
  if (status === "active") return null;
  return (
    <div role="status" className="flex shrink-0 items-center gap-3 border-b bg-warn/10 px-4 py-1.5">
      <Status status={status} className="font-medium" />
      <span className="flex-1 truncate">{name} starts no runs until you resume it.</span>
      <ResumeCompany />
    </div>
  );
}
