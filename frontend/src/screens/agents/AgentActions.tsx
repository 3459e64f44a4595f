import { Pause, Play, RotateCcw } from "lucide-react";
import { useLocation } from "wouter";
import { api, at } from "@/api/client";
import type { Agent } from "@/api/records";
import { ActionButton } from "@/ui/Action";
import { ConfirmButton, RemoveButton } from "@/ui/ConfirmButton";

interface Props {
  agent: Agent;
  stale: boolean;
}

const setStatus = ({ id }: Agent, status: Agent["status"]) =>
  api.PATCH("/agents/{id}", { ...at(id), body: { status } });

export function PauseButton({ agent, stale, iconOnly }: Props & { iconOnly?: boolean }) {
  const paused = agent.status === "paused";
  const verb = paused ? "Unpause" : "Pause";
  return (
    <ActionButton
      variant={iconOnly ? "quiet" : "secondary"}
      icon={paused ? Play : Pause}
      aria-label={`${verb} ${agent.name}`}
      title={paused ? "Let it take tasks again" : "Let it start no new run"}
      disabled={stale}
      className="align-middle"
      act={() => setStatus(agent, paused ? "idle" : "paused")}
    >
      {!iconOnly && verb}
    </ActionButton>
  );
}

export function AgentActions({ agent, stale }: Props) {
  const [, navigate] = useLocation();
  return (
    <>
      {agent.status === "terminated" ? (
        <ActionButton icon={RotateCcw} disabled={stale} act={() => setStatus(agent, "idle")}>
          Reinstate
        </ActionButton>
      ) : (
        <>
          <PauseButton agent={agent} stale={stale} />
          <ConfirmButton
            variant="quiet"
            verb="Terminate"
            name={agent.name}
            effect="Its run is stopped, and it takes no more work. It stays on record, and you can reinstate it."
            disabled={stale}
            act={() => setStatus(agent, "terminated")}
          >
            Terminate
          </ConfirmButton>
        </>
      )}
      <RemoveButton
        name={agent.name}
        effect="Its reports move up to its manager, and its tasks lose their assignee. Its runs stay on record. This cannot be undone."
        disabled={stale}
        act={() => api.DELETE("/agents/{id}", at(agent.id))}
        onDone={() => navigate("/agents", { replace: true })}
      />
    </>
  );
}
