import { Link } from "wouter";
import { byId } from "@/api/lists";
import type { Event } from "@/api/records";
import { useAgents } from "@/records/agent/queries";
import { authorOf, isFromGitHub } from "@/records/message/author";
import { withLocalTimes } from "@/text/format";
import { plain } from "@/text/plain";
import { RelativeTime } from "@/ui/RelativeTime";

const screens: Record<string, string> = {
  goal: "/goals",
  tasks: "/tasks",
  workspace: "/workspaces",
  worktree: "/workspaces",
  company: "/settings",
  budget: "/costs",
  approval: "/inbox",
  message: "/channels",
  toolRule: "/agents",
  secret: "/secrets",
  price: "/costs",
  digest: "/digest",
};

/** The kinds of record that have a page of their own. */
const paged = ["run", "agent", "project", "channel", "routine", "document", "skill"];

const tabs: Record<string, string> = {
  comment: "comments",
  session: "sessions",
  operation: "operations",
  review: "review",
  submission: "review",
};

/** The address of the record that an event is about. A record that belongs to a task leads to that task. */
function addressOf({ type, subjectType, subjectId, taskId }: Event) {
  if (type === `${subjectType}.removed` && subjectType !== "comment") return undefined;
  if (paged.includes(subjectType)) return `/${subjectType}s/${subjectId}`;
  if (!taskId || subjectType === "worktree") return screens[subjectType];
  return `/tasks/${taskId}${tabs[subjectType] ? `?tab=${tabs[subjectType]}` : ""}`;
}

/** One change of state: who made it, what it was, and when. */
export function EventRow({ event }: { event: Event }) {
  const href = addressOf(event);
  const text = withLocalTimes(plain(event.text));
  return (
    <div className="flex min-h-9 items-center gap-x-3 px-4 max-sm:flex-wrap max-sm:py-2">
      <span className="w-28 shrink-0 truncate text-muted max-sm:w-auto max-sm:text-sm">
        <Actor actor={event.actor} />
      </span>
      <span
        title={text}
        className="wrap-anywhere min-w-0 flex-1 max-sm:order-first max-sm:line-clamp-3 max-sm:basis-full sm:truncate"
      >
        {href ? (
          <Link href={href} className="hover:underline">
            {text}
          </Link>
        ) : (
          text
        )}
      </span>
      <RelativeTime at={event.at} className="shrink-0 text-muted text-sm" />
    </div>
  );
}

function Actor({ actor }: { actor: string }) {
  const agents = useAgents();
  if (actor === "user") return "You";
  if (actor === "system") return "Agentco";
  if (isFromGitHub(actor)) return authorOf({ author: actor, authorName: actor.replace("github:", "") });
  const agent = byId(agents, actor.replace("agent:", ""));
  if (!agent) return agents.data && "A removed agent";
  return (
    <Link href={`/agents/${agent.id}`} className="hover:underline">
      {agent.name}
    </Link>
  );
}
