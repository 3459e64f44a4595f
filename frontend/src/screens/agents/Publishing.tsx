import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { currentAccess } from "@/api/access";
import { answer, api, at } from "@/api/client";
import type { Agent } from "@/api/records";
import { useStale } from "@/live/connection";
import { counted } from "@/text/format";
import { plain } from "@/text/plain";
import { useAction } from "@/ui/Action";
import { CheckField } from "@/ui/CheckField";
import { Command } from "@/ui/Command";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Section } from "@/ui/Details";
import { Loaded } from "@/ui/Loaded";

const shownContexts = 10;

export function Publishing({ agent, stale }: { agent: Agent; stale: boolean }) {
  const publish = useAction((published: boolean) =>
    api.PATCH("/agents/{id}", { ...at(agent.id), body: { published } }),
  );
  const away = useStale();
  const works = agent.status !== "terminated" && agent.status !== "pending_approval";
  return (
    <Section title="Work from other programs">
      <CheckField
        role="switch"
        label="Publish"
        hint={
          works
            ? "Programs that speak the Agent2Agent protocol can find it, and with a token send it work."
            : "Only an agent that is hired and not terminated is served."
        }
        checked={agent.published}
        disabled={stale || away}
        onChange={({ target }) => publish.mutate(target.checked)}
      />
      {agent.published && works && <CardAddress agentId={agent.id} />}
      <Contexts agentId={agent.id} />
    </Section>
  );
}

function CardAddress({ agentId }: { agentId: string }) {
  // The window's page has another origin than the app, whose port can change when it restarts.
  const origin = useQuery({ queryKey: ["settings", "origin"], queryFn: async () => (await currentAccess()).url }).data;
  return origin && <Command>{`${origin}/a2a/${agentId}/.well-known/agent-card.json`}</Command>;
}

function Contexts({ agentId }: { agentId: string }) {
  const query = useQuery({
    queryKey: ["task", "contexts", agentId],
    queryFn: () => answer(api.GET("/contexts", { params: { query: { agentId, limit: shownContexts } } })),
  });
  if (query.data?.items.length === 0 || (query.isPending && !query.failureReason)) return null;
  return (
    <Loaded what="its conversations" query={query}>
      {({ items, next }) => (
        <>
          <ul aria-label="Conversations">
            {items.map(({ id, title, taskCount, lastTaskKey }) => (
              <li key={id} className="flex items-center gap-2">
                <Link href={`/tasks/${lastTaskKey}`} className="min-w-0 flex-1 truncate hover:underline">
                  {plain(title)}
                </Link>
                <span className="text-muted text-sm">{counted(taskCount, "task")}</span>
                <RemoveButton
                  name={`the conversation ${plain(title).slice(0, 60)}`}
                  effect="What is under way in it is stopped, and its tasks and their runs are deleted for good."
                  act={() => api.DELETE("/contexts/{id}", at(id))}
                />
              </li>
            ))}
          </ul>
          {next && (
            <p className="text-muted text-sm">
              <code>agentco context list</code> shows the older ones.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
