import clsx from "clsx";
import { ShieldPlus } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Agent } from "@/api/records";
import { useMaySetUp } from "@/api/rights";
import { gainsFromSandbox } from "@/records/connector/autonomy";
import { useConnectors } from "@/records/connector/queries";
import { useSandbox } from "@/records/sandbox/queries";
import { useValue, Value } from "@/state/value";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";

const storageKey = "agentco.sandboxDeclined";

/** The ids of the agents for which the offer was declined in this window or browser. */
const declined = new Value(localStorage.getItem(storageKey)?.split(" ") ?? []);
declined.subscribe(() => localStorage.setItem(storageKey, declined.get().join(" ")));

/** Returns a function that says whether an agent is offered the sandbox. */
export function useIsOffered() {
  const maySetUp = useMaySetUp();
  const connectors = useConnectors();
  const available = useSandbox().data?.available ?? false;
  const declinedIds = useValue(declined);
  return (agent: Agent) =>
    maySetUp &&
    available &&
    !declinedIds.includes(agent.id) &&
    gainsFromSandbox(agent, byId(connectors, agent.connectorId));
}

/** Makes an agent sandboxed in one click. */
export function SandboxButton({ agent, inRow }: { agent: Agent; inRow?: boolean }) {
  const label = `Sandbox ${agent.name}`;
  const act = async () => {
    await api.PATCH("/agents/{id}", { ...at(agent.id), body: { autonomy: "sandboxed" } });
    toast(`${agent.name} is sandboxed from its next run on.`);
  };
  return inRow ? (
    <ActionButton
      variant="quiet"
      icon={ShieldPlus}
      title={label}
      aria-label={label}
      className="px-1.5! text-sm"
      act={act}
    >
      <span className="max-xl:hidden">Sandbox</span>
    </ActionButton>
  ) : (
    <ActionButton act={act}>Make it sandboxed</ActionButton>
  );
}

interface LineProps {
  /** The agents for which "No thanks" ends the offer. */
  agents: Agent[];
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function OfferLine({ agents, action, className, children }: LineProps) {
  return (
    <div role="note" className={clsx("flex shrink-0 flex-wrap items-center gap-2 text-muted text-sm", className)}>
      <ShieldPlus aria-hidden className="size-3.5 shrink-0" />
      <p className="wrap-anywhere min-w-48 flex-1">{children}</p>
      <div className="flex gap-1 text-ink">
        {action}
        <Button variant="quiet" onClick={() => declined.set([...declined.get(), ...agents.map(({ id }) => id)])}>
          No thanks
        </Button>
      </div>
    </div>
  );
}

/** Offers one agent the sandbox, if it would gain from it and the person has not declined. */
export function SandboxOffer({ agent, className }: { agent: Agent; className?: string }) {
  const isOffered = useIsOffered();
  if (!isOffered(agent)) return null;
  const gain = agent.autonomy === "ask" ? "runs commands without asking you" : "still works unasked";
  return (
    <OfferLine agents={[agent]} action={<SandboxButton agent={agent} />} className={className}>
      In a sandbox, {agent.name} {gain}, and is kept to its folder and the allowed hosts.
    </OfferLine>
  );
}
