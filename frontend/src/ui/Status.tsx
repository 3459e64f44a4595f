import clsx from "clsx";
import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CirclePause,
  CirclePlay,
  CircleStop,
  CircleX,
  Clock,
  CloudOff,
  KeyRound,
  type LucideIcon,
  ZapOff,
} from "lucide-react";

const looks = {
  backlog: ["Backlog", CircleDashed, "text-muted"],
  todo: ["To do", Circle, "text-muted"],
  in_progress: ["In progress", CirclePlay, "text-accent"],
  in_review: ["In review", CircleDot, "text-warn"],
  blocked: ["Blocked", CircleAlert, "text-bad"],
  done: ["Done", CircleCheck, "text-good"],
  cancelled: ["Cancelled", CircleMinus, "text-muted"],

  queued: ["Queued", Clock, "text-muted"],
  running: ["Running", CirclePlay, "text-accent"],
  succeeded: ["Succeeded", CircleCheck, "text-good"],
  failed: ["Failed", CircleX, "text-bad"],
  stopping: ["Stopping", CircleStop, "text-warn"],
  stopped: ["Stopped", CircleStop, "text-muted"],
  expired: ["Expired", Clock, "text-warn"],
  interrupted: ["Interrupted", ZapOff, "text-bad"],

  passed: ["Passed", CircleCheck, "text-good"],
  undecided: ["Undecided", CircleDot, "text-warn"],
  incomplete: ["Incomplete", CircleDashed, "text-warn"],
  outdated: ["Outdated", CircleDashed, "text-warn"],
  waiting: ["Waiting", Clock, "text-warn"],
  pending: ["Pending", Clock, "text-muted"],
  unjudged: ["Not judged", CircleDashed, "text-muted"],

  delivered: ["Delivered", CircleCheck, "text-good"],
  approved: ["Approved", CircleCheck, "text-good"],
  answered: ["Answered", CircleCheck, "text-good"],
  denied: ["Denied", CircleX, "text-bad"],
  withdrawn: ["No longer asked", CircleMinus, "text-muted"],

  idle: ["Idle", Circle, "text-muted"],
  paused: ["Paused", CirclePause, "text-warn"],
  pending_approval: ["Awaiting approval", Clock, "text-warn"],
  terminated: ["Terminated", CircleMinus, "text-muted"],

  planned: ["Planned", CircleDashed, "text-muted"],
  active: ["Active", CirclePlay, "text-accent"],
  achieved: ["Achieved", CircleCheck, "text-good"],
  completed: ["Completed", CircleCheck, "text-good"],
  archived: ["Archived", CircleMinus, "text-muted"],

  ready: ["Ready", CircleCheck, "text-good"],
  not_installed: ["Not installed", CircleDashed, "text-muted"],
  auth_required: ["Not signed in", KeyRound, "text-warn"],
  rate_limited: ["Rate limited", Clock, "text-warn"],
  unavailable: ["Unavailable", CloudOff, "text-warn"],
} satisfies Record<string, [label: string, icon: LucideIcon, colour: string]>;

type StatusName = keyof typeof looks;

export function statusLabel(status: StatusName) {
  return looks[status][0];
}

/** The status of any record, as a shape, a colour and a word. */
export function Status({
  status,
  iconOnly,
  className,
}: {
  status: StatusName;
  iconOnly?: boolean;
  className?: string;
}) {
  const [label, Icon, colour] = looks[status];
  return (
    <span
      title={iconOnly ? label : undefined}
      className={clsx("relative inline-flex shrink-0 items-center gap-1.5 whitespace-nowrap", className)}
    >
      <Icon aria-hidden className={clsx("size-3.5 shrink-0", colour)} />
      <span className={clsx(iconOnly && "sr-only")}>{label}</span>
    </span>
  );
}
