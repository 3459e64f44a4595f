import { Archive, CircleStop, Pause } from "lucide-react";
import { api, at } from "@/api/client";
import { useCompany } from "@/records/company/current";
import { LiveRuns } from "@/records/company/LiveRuns";
import { ActionButton } from "@/ui/Action";
import { ConfirmButton } from "@/ui/ConfirmButton";
import { Status } from "@/ui/Status";

/** The shell's banner has the way back from each of these. */
export function CompanyControls() {
  const { id, name, status } = useCompany();
  const archived = status === "archived";
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Status status={status} className="mr-auto" />
      <ActionButton icon={Pause} disabled={status !== "active"} act={() => api.POST("/companies/{id}/pause", at(id))}>
        Pause
      </ActionButton>
      <ConfirmButton
        icon={CircleStop}
        verb="Stop and pause"
        name={name}
        effect={
          <>
            <LiveRuns companyId={id} /> The stopped tasks go on when you resume {name}.
          </>
        }
        disabled={archived}
        act={() => api.POST("/companies/{id}/stop", at(id))}
      >
        Stop and pause
      </ConfirmButton>
      <ConfirmButton
        icon={Archive}
        verb="Terminate"
        name={name}
        effect={
          <>
            <LiveRuns companyId={id} /> {name} is archived. Its records stay, and you can resume it.
          </>
        }
        disabled={archived}
        act={() => api.POST("/companies/{id}/terminate", at(id))}
      >
        Terminate
      </ConfirmButton>
    </div>
  );
}
