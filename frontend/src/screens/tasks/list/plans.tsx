// Each plan turns the selected tasks into a job. It asks first if that is costly, and gives undefined for a no.
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { editTask, removeTask, resumeTask, stopTask } from "@/api/writes";
import { countOf } from "@/records/task/bulk";
import { reachOfCancelling } from "@/records/task/changeTask";
import { type Change, isClosed, isUnderWay, queuesRun } from "@/records/task/effects";
import { finishTask, MergeQuestion } from "@/records/task/MergeQuestion";
import { counted } from "@/text/format";
import { ask } from "@/ui/ask";
import { statusLabel } from "@/ui/Status";
import { ChangeQuestion, changeFor, effectsOn, stoppedInWords } from "./ChangeQuestion";
import { aboveTheList, type Job } from "./useBulk";

export type Plan = (selected: Task[]) => Promise<Job | undefined>;

function nothingToDo(why: string) {
  toast(why, aboveTheList);
  return undefined;
}

const leftAlone = (spared: Task[]) =>
  spared.length > 0 && `Left alone, since done or cancelled: ${countOf(spared)}. To change those, select only them.`;

function differs(task: Task, change: Change) {
  // A task that is being worked on is past To do, and would only start over.
  if (change.status === "todo" && task.status === "in_progress") return false;
  return Object.entries(change).some(([field, value]) => task[field as keyof Change] !== value);
}

/** The tasks that a change is for. Those that are done or cancelled are spared, unless only such are selected. */
function split(selected: Task[], change: Change) {
  const differing = selected.filter((task) => differs(task, change));
  if (selected.every(isClosed)) return { tasks: differing, spared: [] };
  return { tasks: differing.filter((task) => !isClosed(task)), spared: differing.filter(isClosed) };
}

/** `verb` and `rest` go round the number of tasks, as in "Move 3 tasks to Backlog?". */
export const planChange =
  (change: Change, verb = "Change", rest = ""): Plan =>
  async (selected) => {
    const { tasks, spared } = split(selected, change);
    if (tasks.length === 0) return nothingToDo(leftAlone(spared) || "There is nothing to change.");
    const { queued, stopped, reopened } = effectsOn(tasks, change);
    const reach = change.status === "cancelled" ? await reachOfCancelling(tasks) : [];
    const costly = queued.length > 1 || stopped.length + reach.length > 0 || (queued.length > 0 && reopened.length > 0);
    const question = (
      <>
        <ChangeQuestion tasks={tasks} spared={spared} change={change} />
        {reach.length > 0 && <p className="wrap-anywhere">{reach.join(" ")} An undo does not take that back.</p>}
      </>
    );
    const yes = stopped.length > 0 ? `Stop and ${verb.toLowerCase()}` : verb;
    const answers = costly ? await ask(`${verb} ${countOf(tasks)}${rest}?`, yes, question) : () => "";
    if (!answers) return undefined;
    const start = !answers("keep");
    const chosen = answers("closed") ? selected.filter((task) => differs(task, change)) : tasks;
    const runs = chosen.filter((task) => queuesRun(task, changeFor(task, change, start))).length;
    return {
      tasks: chosen,
      outcome: "changed",
      act: ({ id }, task) => editTask(id, changeFor(task, change, start)),
      remark: [runs > 0 && `${counted(runs, "run")} queued.`, chosen === tasks && leftAlone(spared)]
        .filter(Boolean)
        .join(" "),
    };
  };

export const planMove =
  (status: Task["status"]): Plan =>
  async (selected) => {
    const { tasks, spared } = split(selected, { status });
    if (status !== "done" || !tasks.some(({ branch }) => branch)) {
      return planChange({ status }, "Move", ` to ${statusLabel(status)}`)(selected);
    }
    const { stopped } = effectsOn(tasks, { status });
    const question = (
      <>
        {stopped.length > 0 && <p className="wrap-anywhere">{stoppedInWords(stopped)}</p>}
        <MergeQuestion tasks={tasks} />
      </>
    );
    const answers = await ask(`Move ${countOf(tasks)} to Done?`, "Move to Done", question);
    if (!answers) return undefined;
    return {
      tasks,
      outcome: "changed",
      act: (task) => finishTask(task, answers("merge") === "on").then(() => undefined),
      remark: leftAlone(spared) || undefined,
    };
  };

export const planStop: Plan = async (selected) => {
  // The API takes a stop of an idle task quietly, so only those that it affects are counted.
  const tasks = selected.filter((task) => task.operationId || task.status === "todo");
  if (tasks.length === 0) return nothingToDo("None of these is under way, or waits to start.");
  const live = tasks.filter(isUnderWay);
  const waiting = tasks.length - live.length;
  const text = `${stoppedInWords(live)}${waiting > 0 ? ` It also takes ${counted(waiting, "task")} out of the queue.` : ""} Each goes on when you resume it.`;
  if (live.length > 0 && !(await ask(`Stop ${countOf(tasks)}?`, "Stop", text))) return undefined;
  return {
    tasks,
    outcome: "stopped",
    act: async ({ id, status }) => {
      const after = await stopTask(id);
      // A review or a merge that was cut short has no status to go back to.
      return status === "in_review" ? undefined : after;
    },
  };
};

export const planResume: Plan = async (selected) => {
  const wasCutShort = ({ status, reviewStatus, operationId }: Task) =>
    status === "in_review" && reviewStatus === "incomplete" && !operationId;
  const tasks = selected.filter((task) => task.status === "blocked" || wasCutShort(task));
  if (tasks.length === 0) return nothingToDo("None of these is blocked. To start a task, move it to To do.");
  const text = `This queues ${counted(tasks.length, "run")}. Each starts as soon as its agent is free.`;
  if (tasks.length > 1 && !(await ask(`Resume ${countOf(tasks)}?`, "Resume", text))) return undefined;
  return {
    tasks,
    outcome: "resumed",
    act: async (task) => {
      if (task.status !== "blocked" && !wasCutShort(task)) throw new Error(`${task.key} is no longer blocked.`);
      if (task.spentBudget)
        throw new Error(`The budget of ${task.spentBudget.name} is spent. Open ${task.key} to raise it.`);
      const after = await resumeTask(task.id);
      return task.status === "in_review" ? undefined : after;
    },
  };
};

export const planAccept: Plan = async (selected) => {
  const tasks = selected.filter(({ status, operationId }) => status === "in_review" && !operationId);
  if (tasks.length === 0) return nothingToDo("None of these waits for you to accept it.");
  const failed = tasks.filter(({ reviewStatus }) => reviewStatus === "failed");
  const text = `Their work is merged, or pushed for a pull request. Merges into one branch share their check.${
    failed.length > 0 ? ` The review of ${failed.map(({ key }) => key).join(", ")} has failed.` : ""
  }`;
  if (!(await ask(`Accept ${countOf(tasks)}?`, "Accept", text))) return undefined;
  return {
    tasks,
    outcome: "accepted",
    act: async ({ id, key, branch, hasRivals }) => {
      if (hasRivals) throw new Error(`${key} is one of several tries. Open it to choose it.`);
      const notes = branch ? (await answer(api.GET("/tasks/{id}/diff", at(id)))).notes : [];
      if (notes.length > 0) throw new Error(`${key} has something that you should read first. Open it to accept it.`);
      await api.POST("/tasks/{id}/accept", at(id, { wait: 0 }));
      return undefined;
    },
  };
};

export const planRemove: Plan = async (tasks) => {
  const reach = await reachOfCancelling(tasks.filter((task) => !isClosed(task)));
  const text = ["Their comments, runs and transcripts are removed too, and cannot be brought back.", ...reach].join(
    " ",
  );
  if (!(await ask(`Remove ${countOf(tasks)}?`, "Remove", text))) return undefined;
  return { tasks, outcome: "removed", act: ({ id }) => removeTask(id).then(() => undefined) };
};
