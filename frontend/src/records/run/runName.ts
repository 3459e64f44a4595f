import type { Run } from "@/api/records";
import { plain } from "@/text/plain";

const steps = {
  work: "Run",
  review: "Review",
  reply: "Reply",
  setup: "Set-up",
  criterion: "Criterion",
  check: "Merge check",
  hooks: "Commit hooks",
};

/** A reply that answers nobody. */
export const isHeartbeat = ({ kind, taskId, channelId }: Run) => kind === "reply" && !taskId && !channelId;

/** What a run was for, and who or what did it. Among its task's runs, newest first, a work run has its number. */
export function runName(run: Run, ofTask?: Run[]) {
  const number = run.step === "work" && ofTask?.slice(ofTask.indexOf(run)).filter(({ step }) => step === "work").length;
  const doer = run.command ? plain(run.command.slice(0, 80)).replaceAll("\n", " ") : run.agentName;
  return `${isHeartbeat(run) ? "Heartbeat" : steps[run.step]}${number ? ` ${number}` : ""} · ${doer}`;
}
