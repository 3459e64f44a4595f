import { useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Task } from "@/api/records";
import { AgentName } from "@/records/agent/AgentName";
import { ConnectorName } from "@/records/connector/ConnectorName";
import { counted, formatCount } from "@/text/format";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Empty } from "@/ui/States";

const rotations: Record<string, string> = {
  max_runs: "It reached its limit of runs.",
  max_tokens: "It reached its limit of tokens.",
  max_age_hours: "It reached its age limit.",
  moved: "The task moved to another agent, CLI or folder.",
  continued: "The next task from the same program went on with it.",
  session_lost: "The CLI no longer knew it.",
  refused: "The model's provider refused it twice.",
  fresh: "A fresh one was asked for.",
  cleared: "Its model or effort was cleared.",
  rewound: "The task was rewound.",
};

const sessionsQuery = (taskId: string) =>
  wholeList([["session", "run"], "sessions", taskId], (paging) => api.GET("/tasks/{id}/sessions", at(taskId, paging)));

export function Sessions({ task }: { task: Task }) {
  return (
    <Loaded what="the task's conversations" query={useQuery(sessionsQuery(task.id))}>
      {(sessions) =>
        sessions.length === 0 ? (
          <Empty icon={MessagesSquare} title="No conversations yet">
            The runs of this task carry on one conversation with the model, until it grows too long and a new one
            begins.
          </Empty>
        ) : (
          sessions.map((session) => (
            <article key={session.id} className="wrap-anywhere border-b px-4 py-2">
              <div className="flex gap-3">
                <span className="min-w-0 flex-1 truncate font-medium">
                  <AgentName id={session.agentId} none="A removed agent" /> · <ConnectorName id={session.connectorId} />
                </span>
                {session.status === "active" ? "Active" : "Ended"}
              </div>
              <p className="flex gap-3 text-muted text-sm">
                <RelativeTime at={session.createdAt} />
                <span>{counted(session.runCount, "run")}</span>
                <span>{session.tokenCount > 0 ? formatCount(session.tokenCount) : "No"} tokens reported</span>
              </p>
              {session.status === "rotated" && session.rotationReason && (
                <p>{rotations[session.rotationReason] ?? session.rotationReason}</p>
              )}
              <p className="font-mono text-muted text-sm">{session.folder}</p>
              <p className="select-all font-mono text-muted text-sm">{session.cliSessionId}</p>
            </article>
          ))
        )
      }
    </Loaded>
  );
}
