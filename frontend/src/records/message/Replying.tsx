import { useQuery } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runningQuery } from "@/api/queries";
import type { Run } from "@/api/records";
import { stopRun } from "@/api/writes";
import { useCompany } from "@/records/company/current";
import { ActionButton } from "@/ui/Action";

/** The agents that are writing a reply in the place that `here` selects. `children` is shown while none is. */
export function Replying({ here, children }: { here(run: Run): boolean; children?: ReactNode }) {
  const runs = useQuery(runningQuery(useCompany().id)).data?.filter((run) => run.kind === "reply" && here(run));
  return (
    <div role="status" className="flex min-h-7 shrink-0 flex-wrap items-center gap-x-4 text-muted text-sm">
      {runs?.length === 0 && children}
      {runs?.map(({ id, agentName }) => (
        <span key={id} className="flex items-center gap-1.5">
          <LoaderCircle aria-hidden className="size-3.5 text-accent motion-safe:animate-spin" />
          <Link href={`/runs/${id}`} className="hover:underline">
            {agentName} is replying…
          </Link>
          <ActionButton variant="quiet" aria-label={`Stop the reply of ${agentName}`} act={() => stopRun(id)}>
            Stop
          </ActionButton>
        </span>
      ))}
    </div>
  );
}
