import clsx from "clsx";
import { Check, ChevronRight, CircleHelp, LoaderCircle, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Event } from "@/api/records";
import { Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";

interface Props {
  event: Event;
  result?: Event;
  /** Whether the run is still going, so that a call without a result may yet get one. */
  live: boolean;
  unfolded: boolean;
  onToggle(id: number): void;
}

export const StepRow = memo(function StepRow(props: Props) {
  return <div className="max-w-4xl px-4">{contentOf(props)}</div>;
});

function contentOf(props: Props) {
  const { event, result, live } = props;
  switch (event.type) {
    case "text":
      return (
        <div className="py-1">
          <Markdown text={event.text} />
        </div>
      );
    case "thinking":
      return (
        <Fold {...props} name="Thinking">
          <div className="text-muted">
            <Markdown text={event.text} />
          </div>
        </Fold>
      );
    case "tool_call":
      return (
        <Fold {...props} name={event.tool ?? "Tool"} outcome={<Outcome result={result} live={live} />}>
          <Output label="Input" text={event.data ? JSON.stringify(event.data, null, 2) : event.text} />
          {result && <Output label="Result" text={result.text} />}
        </Fold>
      );
    case "tool_result":
      return (
        <Fold {...props} name="Result" outcome={<Outcome result={event} live={live} />}>
          <Output label="Result" text={event.text} />
        </Fold>
      );
    default:
      return (
        <p
          className={clsx("wrap-anywhere whitespace-pre-wrap py-1", event.type === "error" ? "text-bad" : "text-muted")}
        >
          <span className="mr-2 rounded border border-current/30 px-1 text-sm">{event.type}</span>
          <span className={clsx(event.type === "stderr" && "font-mono text-sm")}>{plain(event.text)}</span>
        </p>
      );
  }
}

function Fold(props: Props & { name: string; outcome?: ReactNode; children: ReactNode }) {
  const { event, unfolded, onToggle, name, outcome, children } = props;
  return (
    <>
      <button
        type="button"
        aria-expanded={unfolded}
        className="-mx-1 flex h-7 max-w-full items-center gap-2 rounded-md px-1 text-left text-muted hover:bg-hover"
        onClick={() => onToggle(event.id)}
      >
        <ChevronRight aria-hidden className={clsx("-mr-1 size-3.5 shrink-0", unfolded && "rotate-90")} />
        <span className="max-w-48 shrink-0 truncate font-medium">{plain(name)}</span>
        <span className={clsx("truncate", outcome && "font-mono text-sm")}>{plain(event.text.slice(0, 300))}</span>
        {outcome}
      </button>
      {unfolded && <div className="mb-1 ml-1.5 flex flex-col gap-1.5 border-l py-1 pl-3">{children}</div>}
    </>
  );
}

function Outcome({ result, live }: { result?: Event; live: boolean }) {
  if (result && !result.isError) return <Check role="img" aria-label="Done" className="size-3.5 shrink-0 text-good" />;
  if (!result && live) {
    return (
      <LoaderCircle
        role="img"
        aria-label="Running"
        className="size-3.5 shrink-0 text-accent motion-safe:animate-spin"
      />
    );
  }
  const Icon = result ? X : CircleHelp;
  return (
    <span className={clsx("flex shrink-0 items-center gap-1 text-sm", result ? "text-bad" : "text-warn")}>
      <Icon aria-hidden className="size-3.5" />
      {result ? "Failed" : "Effect unknown"}
    </span>
  );
}

function Output({ label, text }: { label: string; text: string }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="max-h-72 overflow-y-auto rounded-md border bg-panel px-2.5 py-2 text-sm"
    >
      <div className="text-muted">{label}</div>
      <pre className="wrap-anywhere whitespace-pre-wrap">{plain(text) || "(empty)"}</pre>
    </section>
  );
}
