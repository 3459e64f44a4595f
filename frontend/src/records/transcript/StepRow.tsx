import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Approval, Event } from "@/api/records";
import { Request } from "@/records/approval/Request";
import { argumentLines } from "@/text/exact";
import { Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { Outcome, type OutcomeName, outcomeOf } from "./Outcome";

interface Props {
  event: Event;
  result?: Event;
  /** What to show for a call without a result. Unset while the result may be in a page that is not loaded yet. */
  withoutResult?: OutcomeName;
  /** The text is a command's output, and not Markdown. */
  verbatim?: boolean;
  /** The approval that the step waits for. */
  waitsFor?: Approval;
  unfolded: boolean;
  onToggle(id: number): void;
}

export const StepRow = memo(function StepRow(props: Props) {
  return (
    <div className="max-w-4xl px-4">
      {contentOf(props)}
      {props.waitsFor && (
        <Request approval={props.waitsFor} className="mb-1.5 rounded-lg border border-warn/30 bg-warn/5 p-3" />
      )}
    </div>
  );
});

function contentOf(props: Props) {
  const { event, result, withoutResult, waitsFor } = props;
  const outcome = result ? outcomeOf(result) : withoutResult;
  switch (event.type) {
    case "text":
      if (props.verbatim)
        return (
          <p className="wrap-anywhere min-h-5 whitespace-pre-wrap font-mono text-sm leading-5">{plain(event.text)}</p>
        );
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
        <Fold {...props} name={event.tool ?? "Tool"} outcome={waitsFor ? "waiting" : outcome}>
          <Output label="Input" text={inputOf(event)} />
          {result && <Output label="Result" text={result.text} />}
        </Fold>
      );
    case "tool_result":
      return (
        <Fold {...props} name="Result" outcome={outcomeOf(event)}>
          <Output label="Result" text={event.text} />
        </Fold>
      );
    default:
      return (
        <p
          className={clsx(
            "wrap-anywhere flex items-baseline gap-2 whitespace-pre-wrap py-1",
            event.type === "error" ? "text-bad" : "text-muted",
          )}
        >
          <span className="shrink-0 rounded border border-current/30 px-1 text-sm">{event.type}</span>
          <span className={clsx(event.type === "stderr" && "font-mono text-sm")}>{plain(event.text)}</span>
        </p>
      );
  }
}

function inputOf({ data, text }: Event) {
  return data && typeof data === "object" ? argumentLines(Object.entries(data)) : text;
}

function Fold(props: Props & { name: string; outcome?: OutcomeName; children: ReactNode }) {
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
        <span className={clsx("truncate", event.type !== "thinking" && "font-mono text-sm")}>
          {plain(event.text.slice(0, 300))}
        </span>
        {outcome && <Outcome name={outcome} />}
      </button>
      {unfolded && <div className="mb-1 ml-1.5 flex flex-col gap-1.5 border-l py-1 pl-3">{children}</div>}
    </>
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
