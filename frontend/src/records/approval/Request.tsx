import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Hand } from "lucide-react";
import { byId } from "@/api/lists";
import { pendingApprovalsQuery } from "@/api/queries";
import type { Approval } from "@/api/records";
import { useStale } from "@/live/connection";
import { useAgents } from "@/records/agent/queries";
import { SandboxOffer } from "@/records/agent/SandboxOffer";
import { useCompany } from "@/records/company/current";
import { plain } from "@/text/plain";
import { Answer } from "./Answer";
import { Subject } from "./Subject";

/** A pending approval with its buttons. `brief` leaves out its subject, for a screen that already shows it. */
export function Request({ approval, brief, className }: { approval: Approval; brief?: boolean; className?: string }) {
  const stale = useStale(useQuery(pendingApprovalsQuery(approval.companyId)));
  return (
    <div className={clsx("flex flex-col gap-2.5", className)}>
      {!brief && <Subject approval={approval} />}
      <Answer approval={approval} stale={stale} />
      {approval.kind === "tool" && <InsteadOfAsking agentId={approval.agentId} />}
    </div>
  );
}

function InsteadOfAsking({ agentId }: { agentId: string | null }) {
  const agent = byId(useAgents(), agentId);
  return agent?.autonomy === "ask" && <SandboxOffer agent={agent} />;
}

/** A Request that says who asks what. */
export function TitledRequest({ approval, brief }: { approval: Approval; brief?: boolean }) {
  const title = plain(approval.title);
  return (
    <section aria-label={title} className="flex flex-col gap-2 border-b bg-warn/5 px-4 py-3">
      <h2 className="flex gap-2">
        <Hand aria-hidden className="mt-0.75 size-3.5 shrink-0 text-warn" />
        <span className="wrap-anywhere font-medium">
          <span className="font-normal text-muted">{approval.agentName || "Agentco"} asks:</span> {title}
        </span>
      </h2>
      <Request approval={approval} brief={brief} />
    </section>
  );
}

/** The company's pending approvals that a screen is about, as a band of a flex column. */
export function Requests({ about, brief }: { about(approval: Approval): boolean; brief?: boolean }) {
  const pending = useQuery(pendingApprovalsQuery(useCompany().id)).data?.filter(about);
  if (!pending?.length) return null;
  return (
    <div className="relative max-h-[55vh] shrink-0 overflow-y-auto border-b *:last:border-b-0">
      {pending.length > 1 && (
        <p className="sticky top-0 border-b bg-panel px-4 py-1 text-muted text-sm">
          {pending.length} requests wait for you
        </p>
      )}
      {pending.map((approval) => (
        <TitledRequest key={approval.id} approval={approval} brief={brief} />
      ))}
    </div>
  );
}
