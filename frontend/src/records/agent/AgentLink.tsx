import { Link } from "wouter";
import { byId, useAgents } from "@/records/lookups";

export function AgentLink({ id, none }: { id: string | null; none?: string }) {
  const agent = byId(useAgents(), id);
  if (!id) return <span className="text-muted">{none}</span>;
  return (
    agent && (
      <Link href={`/agents/${id}`} className="hover:underline">
        {agent.name}
      </Link>
    )
  );
}
