import type { ReactNode } from "react";
import type { Run, Task } from "@/api/records";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { Printed } from "@/ui/Printed";
import { Status } from "@/ui/Status";

interface Props {
  status: Run["status"] | "blocked";
  reason: string | null;
  /** The run that ended badly. Its exit code and the end of its standard error are shown. */
  run?: Run;
  actions?: ReactNode;
}

/** A task's last run, if that is what blocked it. A rewind or a conflict can block it after a run that failed. */
export function blockingRun({ blockedReason }: Task, last?: Run) {
  const hadToPass = last?.kind === "command" && last.step !== "criterion";
  return last?.reason && (last.detail === blockedReason || hadToPass) ? last : undefined;
}

/** Why work ended badly, with what can be done about it. */
export function Cause({ status, reason, run, actions }: Props) {
  const stderr = plain(run?.stderr ?? "").trimEnd();
  return (
    <section aria-label="Cause" className="flex shrink-0 flex-col gap-2 border-b bg-panel px-4 py-3">
      <div className="flex items-center gap-3">
        <Status status={status} className="font-medium" />
        {typeof run?.exitCode === "number" && <span className="text-muted">Exit code {run.exitCode}</span>}
      </div>
      <p className="wrap-anywhere max-h-24 overflow-y-auto whitespace-pre-line">
        {withLocalTimes(plain(reason ?? ""))}
      </p>
      {stderr && <Printed label="End of standard error" text={stderr} />}
      {actions && <div className="flex flex-wrap gap-2 pt-1">{actions}</div>}
    </section>
  );
}
