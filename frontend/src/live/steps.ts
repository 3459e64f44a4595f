import type { Approval, Event } from "@/api/records";

/** One row of a transcript. A tool call and its result share a row. */
export interface Step {
  event: Event;
  result?: Event;
}

const shown = new Set(["text", "thinking", "tool_call", "tool_result", "error", "notice", "stderr", "comment"]);

/** The step that shows an approval's buttons: the tool call, or the waiting notice if the CLI reported no call. */
export function waitingStep(steps: readonly Step[], { id, subjectId }: Approval) {
  return (
    steps.findLast(({ event }) => event.type === "tool_call" && event.callId === subjectId) ??
    steps.findLast(({ event }) => (event.data as { approvalId?: string } | undefined)?.approvalId === id)
  );
}

/** Folds a run's events into steps. A step that changes is replaced, so that rows can be memoised. */
export class Steps {
  #steps: Step[] = [];
  #openCalls = new Map<string, { index: number; event: Event }>();

  constructor(events: readonly Event[]) {
    for (const event of events) this.add(event);
  }

  add(event: Event) {
    if (!shown.has(event.type) || (event.type === "stderr" && !event.text.trim())) return;
    const callId = event.callId ?? "";
    const call = event.type === "tool_result" && this.#openCalls.get(callId);
    if (call) {
      this.#steps[call.index] = { event: call.event, result: event };
      this.#openCalls.delete(callId);
      return;
    }
    if (event.type === "tool_call") this.#openCalls.set(callId, { index: this.#steps.length, event });
    this.#steps.push({ event });
  }

  list(): readonly Step[] {
    return this.#steps.slice();
  }
}
