import { Network, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { byId } from "@/api/lists";
import type { Agent, Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { useAgents } from "@/records/agent/queries";
import { useTeams } from "@/records/team/queries";
import { DialogButton } from "@/ui/DialogButton";
import { Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { SearchBox } from "@/ui/SearchBox";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Empty } from "@/ui/States";
import { Chart } from "./Chart";
import { TeamBand, TeamDialog } from "./Teams";

/** The ids of the agents that are in the team and have every word of the search. Without either, it is undefined. */
function matchesOf(agents: Agent[], search: string, team?: Schemas["Team"]) {
  if (!team && !search.trim()) return undefined;
  const words = search.toLowerCase().split(/\s+/);
  const found = agents
    .filter(({ id }) => !team || id === team.managerAgentId || team.agentIds.includes(id))
    .filter(({ name, title, role }) => words.every((word) => `${name} ${title} ${role}`.toLowerCase().includes(word)));
  return new Set(found.map(({ id }) => id));
}

export default function Org() {
  const query = useAgents();
  const teams = useTeams();
  const stale = useStale(query);
  const [search, setSearch] = useState("");
  const [teamId, setTeamId] = useState("");
  const team = byId(teams, teamId);
  const toAgents = (
    <Link href="/agents" className="text-accent hover:underline">
      Add one under Agents
    </Link>
  );
  const actions = Boolean(query.data?.length) && (
    <>
      <SearchBox
        aria-label="Find an agent"
        placeholder="Find an agent"
        className="w-48"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {Boolean(teams.data?.length) && (
        <Select
          aria-label="Show a team"
          className="w-44 [&_select]:h-7 [&_svg]:top-1.5"
          value={team?.id ?? ""}
          onChange={({ target }) => setTeamId(target.value)}
        >
          <option value="">All teams</option>
          {teams.data?.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      )}
      <SetUpOnly>
        <DialogButton icon={Plus} dialog={(close) => <TeamDialog onSaved={setTeamId} onClose={close} />}>
          New team
        </DialogButton>
      </SetUpOnly>
    </>
  );
  return (
    <Screen title="Org chart" actions={actions}>
      {team && <TeamBand team={team} />}
      <Loaded what="the agents" query={query}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty icon={Network} title="No agents yet" action={toAgents}>
              The chart shows who reports to whom, and what each agent is working on.
            </Empty>
          ) : (
            <Chart agents={agents} matches={matchesOf(agents, search, team)} stale={stale} />
          )
        }
      </Loaded>
    </Screen>
  );
}
