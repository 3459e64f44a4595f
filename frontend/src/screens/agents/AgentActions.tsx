import { useQuery } from "@tanstack/react-query";
import { CircleStop, Pause, Play, RotateCcw } from "lucide-react";
import { useLocation } from "wouter";
import { api, at } from "@/api/client";
import { countTasks, type TaskFilter } from "@/api/queries";
import type { Agent } from "@/api/records";
import { stopsInWords } from "@/records/company/LiveRuns";
import { counted } from "@/text/format";
import { ActionButton } from "@/ui/Action";
import { ConfirmButton, RemoveButton } from "@/ui/ConfirmButton";
import { SetUpOnly } from "@/ui/SetUpOnly";

interface Props {
  agent: Agent;
  stale: boolean;
}

const control = ({ id }: Agent, verb: "pause" | "stop" | "resume" | "terminate") =>
  api.POST(`/agents/{id}/${verb}`, at(id));

export function PauseButton({ agent, stale, iconOnly }: Props & { iconOnly?: boolean }) {
  const paused = agent.status === "paused";
  const verb = paused ? "Resume" : "Pause";
  return (
    <ActionButton
      variant={iconOnly ? "quiet" : "secondary"}
      icon={paused ? Play : Pause}
      aria-label={`${verb} ${agent.name}`}
      title={paused ? "Let it take tasks again" : "Let it finish its run, and start no new one"}
      disabled={stale}
      className="align-middle"
      act={() => control(agent, paused ? "resume" : "pause")}
    >
      {!iconOnly && verb}
    </ActionButton>
  );
}

export function AgentActions({ agent, stale }: Props) {
  const [, navigate] = useLocation();
  // The answer to its hire decides what becomes of it.
  if (agent.status === "pending_approval") return null;
  const stops = stopsInWords(agent.liveRunIds.length);
  return (
    <>
      {agent.status === "terminated" ? (
        <ActionButton icon={RotateCcw} disabled={stale} act={() => control(agent, "resume")}>
          Reinstate
        </ActionButton>
      ) : (
        <>
          <PauseButton agent={agent} stale={stale} />
          {agent.currentRunId && (
            <ConfirmButton
              icon={CircleStop}
              verb="Stop and pause"
              name={agent.name}
              effect={`${stops} The stopped work goes on when you resume ${agent.name}.`}
              disabled={stale}
              act={() => control(agent, "stop")}
            >
              Stop and pause
            </ConfirmButton>
          )}
          <SetUpOnly>
            <ConfirmButton
              variant="quiet"
              verb="Terminate"
              name={agent.name}
              effect={
                <>
                  {stops} {agent.name} takes no more work. <OpenTasks agent={agent} /> It stays on record, and you can
                  reinstate it.
                </>
              }
              disabled={stale}
              act={() => control(agent, "terminate")}
            >
              Terminate
            </ConfirmButton>
          </SetUpOnly>
        </>
      )}
      <SetUpOnly>
        <RemoveButton
          name={agent.name}
          effect={
            <>
              Its reports move up to its manager. <OpenTasks agent={agent} /> Its runs stay on record. This cannot be
              undone.
            </>
          }
          disabled={stale}
          act={() => api.DELETE("/agents/{id}", at(agent.id))}
          onDone={() => navigate("/agents", { replace: true })}
        />
      </SetUpOnly>
    </>
  );
}

/** A sentence on the tasks that an agent would leave behind. */
function OpenTasks({ agent: { id, companyId } }: { agent: Agent }) {
  const filter: TaskFilter = {
    assigneeAgentId: id,
    status: ["backlog", "todo", "in_progress", "in_review", "blocked"],
  };
  const total = useQuery({
    queryKey: ["task", "count", companyId, filter],
    queryFn: () => countTasks(companyId, filter),
  }).data;
  return total ? `${counted(total, "open task")} will need another agent.` : null;
}
