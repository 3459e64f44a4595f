import { Network } from "lucide-react";
import { Link } from "wouter";
import { useStale } from "@/live/connection";
import { useAgents } from "@/records/lookups";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { Chart } from "./Chart";

export default function Org() {
  const query = useAgents();
  const stale = useStale(query);
  const toAgents = (
    <Link href="/agents" className="text-accent hover:underline">
      Add one under Agents
    </Link>
  );
  return (
    <Screen title="Org chart">
      <Loaded what="the agents" query={query}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty icon={Network} title="No agents yet" action={toAgents}>
              The chart shows who reports to whom, and what each agent is working on.
            </Empty>
          ) : (
            <Chart agents={agents} stale={stale} />
          )
        }
      </Loaded>
    </Screen>
  );
}
