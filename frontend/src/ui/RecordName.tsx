// A record's name from its id, as bare text. It is empty until the name is known.
import { useQuery } from "@tanstack/react-query";
import { taskQuery } from "@/api/queries";
import { byId, useAgents, useConnectors, useProjects, useWorkspaces } from "@/records/lookups";

interface Props {
  id: string | null;
  /** Shown when there is no id. */
  none?: string;
}

function Name({ id, none, list }: Props & { list: { data?: { id: string; name: string }[] } }) {
  return id ? byId(list, id)?.name : <span className="text-muted">{none}</span>;
}

export const AgentName = (props: Props) => <Name {...props} list={useAgents()} />;
export const WorkspaceName = (props: Props) => <Name {...props} list={useWorkspaces()} />;
export const ProjectName = (props: Props) => <Name {...props} list={useProjects()} />;
export const ConnectorName = (props: Props) => <Name {...props} list={useConnectors()} />;

const authors: Record<string, string> = { user: "You", system: "Agentco" };

/** Who wrote, saved or attached something. */
export const authorOf = ({ author, authorName }: { author: string; authorName: string }) =>
  authors[author] ?? authorName;

/** Costs one request for each task, so it does not suit the rows of a long list. */
export function TaskKey({ id }: { id: string }) {
  return useQuery(taskQuery(id)).data?.key;
}
