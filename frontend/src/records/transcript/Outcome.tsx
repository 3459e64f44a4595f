import clsx from "clsx";
import { Ban, Check, CircleHelp, Hand, LoaderCircle, X } from "lucide-react";
import type { Event } from "@/api/records";

const outcomes = {
  running: { Icon: LoaderCircle, label: "Running", tone: "text-accent motion-safe:animate-spin", quiet: true },
  done: { Icon: Check, label: "Done", tone: "text-good", quiet: true },
  failed: { Icon: X, label: "Failed", tone: "text-bad", quiet: false },
  denied: { Icon: Ban, label: "Denied", tone: "text-warn", quiet: false },
  waiting: { Icon: Hand, label: "Waits for you", tone: "text-warn", quiet: false },
  notRun: { Icon: Ban, label: "Not run", tone: "text-muted", quiet: false },
  unknown: { Icon: CircleHelp, label: "Interrupted, effect unknown", tone: "text-warn", quiet: false },
};

export type OutcomeName = keyof typeof outcomes;

export function outcomeOf({ isError, data, text }: Event): OutcomeName {
  if (!isError) return "done";
  const { interrupted, notRun } = (data ?? {}) as { interrupted?: boolean; notRun?: boolean };
  if (interrupted) return "unknown";
  if (notRun) return "notRun";
  // When Agentco denies a call, the CLI reports the text of the denial as the call's result.
  return text.startsWith("Denied: ") ? "denied" : "failed";
}

/** How a tool call went. */
export function Outcome({ name }: { name: OutcomeName }) {
  const { Icon, label, tone, quiet } = outcomes[name];
  if (quiet) return <Icon role="img" aria-label={label} className={clsx("size-3.5 shrink-0", tone)} />;
  return (
    <span className={clsx("flex shrink-0 items-center gap-1 text-sm", tone)}>
      <Icon aria-hidden className="size-3.5" />
      {label}
    </span>
  );
}
