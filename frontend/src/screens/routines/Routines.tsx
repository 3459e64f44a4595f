import { useQuery } from "@tanstack/react-query";
import { Plus, Repeat } from "lucide-react";
import { useState } from "react";
import { Link, useParams } from "wouter";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { AgentLink } from "@/records/agent/AgentLink";
import { useCompany } from "@/records/company/current";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { RecordTable } from "@/ui/RecordTable";
import { RelativeTime } from "@/ui/RelativeTime";
import { Screen } from "@/ui/Screen";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import { MadeTask } from "./Firings";
import { RoutineDialog } from "./RoutineDialog";
import { RoutinePage } from "./RoutinePage";
import { Schedule } from "./Schedule";

const columns = {
  Title: "",
  Status: "w-24",
  Fires: "w-44 xl:w-80",
  Next: "w-20",
  Assignee: "w-28 max-xl:hidden",
  "Last task": "w-32",
};

/** Both screens are one chunk, which keeps what they share out of the first screen's. */
export default function Routines() {
  const { id } = useParams<{ id?: string }>();
  return id ? <RoutinePage id={id} /> : <RoutineList />;
}

function RoutineList() {
  const company = useCompany();
  const query = useQuery(
    wholeList([["routine", "task"], "routines", company.id], (paging) =>
      api.GET("/companies/{id}/routines", at(company.id, paging)),
    ),
  );
  const [adding, setAdding] = useState(false);
  const add = (
    <SetUpOnly>
      <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
        New routine
      </Button>
    </SetUpOnly>
  );
  return (
    <Screen title="Routines" actions={add}>
      <Loaded what="the routines" query={query}>
        {(routines) =>
          routines.length === 0 ? (
            <Empty icon={Repeat} title="No routines yet" action={add}>
              A routine makes a task on a schedule, or when a program calls its webhook.
            </Empty>
          ) : (
            <RecordTable columns={columns}>
              {routines.map((routine) => (
                <tr key={routine.id}>
                  <td>
                    <Link href={`/routines/${routine.id}`} className="font-medium hover:underline">
                      {routine.title}
                    </Link>
                  </td>
                  <td>
                    <Status status={routine.status} className="align-top" />
                  </td>
                  <td>
                    {routine.schedule ? (
                      <>
                        <Schedule cron={routine.schedule} />
                        <span className="pl-2 text-muted max-xl:hidden">{routine.timeZone}</span>
                      </>
                    ) : (
                      <span className="text-muted">{routine.hasWebhook ? "By webhook" : "By hand"}</span>
                    )}
                  </td>
                  <td>{routine.nextAt && company.status === "active" && <RelativeTime at={routine.nextAt} />}</td>
                  <td className="max-xl:hidden">
                    <AgentLink id={routine.assigneeAgentId} none="Nobody" />
                  </td>
                  <td>
                    <MadeTask taskKey={routine.lastTaskKey} status={routine.lastTaskStatus} none="None" />
                  </td>
                </tr>
              ))}
            </RecordTable>
          )
        }
      </Loaded>
      {adding && <RoutineDialog onClose={() => setAdding(false)} />}
    </Screen>
  );
}
