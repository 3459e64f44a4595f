import { Link } from "wouter";
import { byId } from "@/api/lists";
import { useAgents } from "./queries";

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
