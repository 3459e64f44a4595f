import type { Run } from "@/api/records";
import { plain } from "@/text/plain";
import { stepWords } from "@/text/stages";

/** A heartbeat is a run of the kind reply that belongs to no task and no channel. */
export const isHeartbeat = ({ kind, taskId, channelId }: Run) => kind === "reply" && !taskId && !channelId;

/** Such as "Run 2 · Ada". A work run is numbered if `ofTask` has the runs of its task, newest first. */
export function runName(run: Run, ofTask?: Run[]) {
  const number = run.step === "work" && ofTask?.slice(ofTask.indexOf(run)).filter(({ step }) => step === "work").length;
  const doer = run.command ? plain(run.command.slice(0, 80)).replaceAll("\n", " ") : run.agentName;
  return `${isHeartbeat(run) ? "Check-in" : stepWords[run.step].name}${number ? ` ${number}` : ""} · ${doer}`;
}
