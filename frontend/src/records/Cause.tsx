import type { ReactNode } from "react";
import type { Run } from "@/api/records";
import { plain } from "@/text/plain";
import { Status } from "@/ui/Status";

interface Props {
  status: Run["status"] | "blocked";
  reason: string | null;
  /** The run that ended so, for its exit code and the end of its standard error. */
  run?: Run;
  actions?: ReactNode;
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
      <p className="wrap-anywhere max-h-24 overflow-y-auto whitespace-pre-line">{plain(reason ?? "")}</p>
      {stderr && (
        <section
          aria-label="End of standard error"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
          // A reversed column opens scrolled to its end, where the error is.
          className="flex max-h-28 flex-col-reverse overflow-y-auto rounded-md border bg-page"
        >
          <pre className="wrap-anywhere whitespace-pre-wrap px-2.5 py-2 text-sm">{stderr}</pre>
        </section>
      )}
      {actions && <div className="flex flex-wrap gap-2 pt-1">{actions}</div>}
    </section>
  );
}
