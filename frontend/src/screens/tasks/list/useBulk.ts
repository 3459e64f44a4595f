import { useRef, useState } from "react";
import { toast } from "sonner";
import type { Task } from "@/api/records";
import { readTask } from "@/api/writes";
import { actOnEach, countOf, type Failure } from "@/records/task/bulk";
import { keysOf, undoChange, undoMs } from "@/records/task/changeTask";
import { type Changed, isClosed, isUnderWay } from "@/records/task/effects";

export interface Job {
  /** As they were when the person chose the action. */
  tasks: Task[];
  /** As in "3 tasks removed". */
  outcome: string;
  /** Gets the task as it is now, and as it was. If it gives the changed task, that can be undone. */
  act(now: Task, chosen: Task): Promise<Task | undefined>;
  /** More to say when it has ended. */
  remark?: string;
}

/** The bar is at the foot, where a toast would cover it. */
export const aboveTheList = { position: "top-center" } as const;

async function carryOut({ tasks, act }: Job, signal: AbortSignal, onProgress: (done: number) => void) {
  const changes: Changed[] = [];
  const live: Task[] = [];
  let done = 0;
  let tried = 0;
  const pass = (putsOffLive: boolean) => async (chosen: Task) => {
    try {
      const before = await readTask(chosen.id);
      if (putsOffLive && isUnderWay(before)) return void live.unshift(chosen);
      if (isClosed(before) && !isClosed(chosen))
        throw new Error(`${before.key} is ${before.status} by now, so it is left alone.`);
      const after = await act(before, chosen);
      if (after) changes.unshift({ before, after });
      done++;
    } finally {
      // One that was put off is tried twice, and counts once.
      onProgress(++tried - live.length);
    }
  };
  // Live tasks come last, or ending a run would start the next of those that are about to be taken out of the queue.
  const failures = await actOnEach(tasks, pass(true), signal);
  failures.push(...(await actOnEach(live, pass(false), signal)));
  return { changes, failures, done };
}

function undoJob(changes: Changed[]): Job {
  const byId = new Map(changes.map((changed) => [changed.after.id, changed]));
  return {
    tasks: changes.map(({ after }) => after),
    outcome: "put back",
    act: async (now) => {
      const changed = byId.get(now.id);
      if (changed) await undoChange(changed, now);
      return undefined;
    },
  };
}

/** Runs one job on many tasks, with its progress, a way to call it off, an account of what failed, and an undo. */
export function useBulk(onEnd: (failed: Task[]) => void) {
  const [progress, setProgress] = useState<string>();
  const [report, setReport] = useState<{ title: string; failures: Failure[] }>();
  const aborter = useRef<AbortController>(undefined);

  /** Shows the progress of some work until it has ended, and lets the person call it off. */
  async function tracking<T>(verb: string, total: number | undefined, work: Work<T>) {
    const of = total === undefined ? "" : ` of ${total.toLocaleString("en")}`;
    const show = (done: number) => setProgress(`${verb}: ${done.toLocaleString("en")}${of}`);
    aborter.current = new AbortController();
    show(0);
    try {
      return await work(aborter.current.signal, show);
    } finally {
      setProgress(undefined);
    }
  }

  async function run(job: Job) {
    const { tasks, outcome, remark } = job;
    const { changes, failures, done } = await tracking("Working", tasks.length, (signal, show) =>
      carryOut(job, signal, show),
    );
    const failed = failures.map(({ task }) => task);
    onEnd(failed);
    const title = `${failures.length} of ${countOf(tasks)} could not be ${outcome}`;
    if (failures.length > 0) setReport({ title, failures });
    // A toast outlives the list, which the person may have left meanwhile.
    toast(`${done < tasks.length ? `${done} of ` : ""}${countOf(tasks)} ${outcome}`, {
      ...aboveTheList,
      description: [remark, failed.length > 0 && `Refused: ${keysOf(failed)}.`].filter(Boolean).join(" ") || undefined,
      ...(changes.length > 0 && { duration: undoMs, action: { label: "Undo", onClick: () => run(undoJob(changes)) } }),
    });
  }

  return {
    progress,
    tracking,
    run,
    callOff: () => aborter.current?.abort(),
    report,
    closeReport: () => setReport(undefined),
  };
}

type Work<T> = (signal: AbortSignal, onProgress: (done: number) => void) => Promise<T>;
