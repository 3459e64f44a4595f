import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { runQuery } from "@/api/queries";
import type { Schemas } from "@/api/records";
import { plain } from "@/text/plain";
import { stepWords } from "@/text/stages";
import { Elapsed } from "@/ui/Elapsed";
import { Panel, Remark } from "@/ui/Panel";
import { Status } from "@/ui/Status";
import { useLatestStep } from "./useLatestStep";

export function RightNow({ running }: { running: Schemas["RunningAt"][] }) {
  return (
    <Panel title="Right now" more={{ href: "/agents", label: "See the agents" }}>
      <div className="divide-y">
        {running.length === 0 && <Remark>Nothing is running.</Remark>}
        {running.map((run) => (
          <Working key={run.runId} {...run} />
        ))}
      </div>
    </Panel>
  );
}

function Working({ runId, step, agent, taskKey, taskTitle, since }: Schemas["RunningAt"]) {
  const command = useQuery(runQuery(runId)).data?.command;
  return (
    <Link
      href={taskKey && step === "work" ? `/tasks/${taskKey}` : `/runs/${runId}`}
      className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-3 px-4 py-2 -outline-offset-2 hover:bg-hover md:grid-cols-[9rem_minmax(0,1fr)_auto]"
    >
      <span className="flex items-center gap-1.5">
        <Status status="running" iconOnly />
        <span className="truncate font-medium">{command ? stepWords[step].name : agent}</span>
      </span>
      <span className="truncate max-md:order-1 max-md:col-span-2">
        {step === "review" && <span className="text-muted">Reviews </span>}
        {step === "reply" && <span className="text-muted">Replies </span>}
        {taskKey && `${taskKey} · ${taskTitle}`}
        {command && <code className="ml-3 text-muted text-sm">{plain(command)}</code>}
      </span>
      <span className="text-muted text-sm">
        <Elapsed from={since} to={null} />
      </span>
      <span className="col-span-2 h-lh truncate text-muted max-md:order-2 md:col-start-2">
        <LatestStep runId={runId} />
      </span>
    </Link>
  );
}

function LatestStep({ runId }: { runId: string }) {
  const { step, failure, silent } = useLatestStep(runId);
  if (failure) return <span className="text-warn">Could not load the latest step. {failure.message}</span>;
  if (!step) return silent && "No output yet";
  const kind = step.type === "text" ? "" : (step.tool ?? step.type);
  return (
    <>
      {kind && <span className="mr-2 font-medium capitalize">{plain(kind)}</span>}
      <span className={step.tool && "font-mono text-sm"}>{plain(step.text.slice(0, 300))}</span>
    </>
  );
}
