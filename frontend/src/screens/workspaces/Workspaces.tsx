import { useQuery } from "@tanstack/react-query";
import { Folder, Plus } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { workspacesQuery } from "@/api/queries";
import { useStale } from "@/live/connection";
import { useCompany } from "@/records/company/current";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Panels } from "@/ui/Panel";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { WorkspaceDialog } from "./WorkspaceDialog";
import { WorkspacePanel } from "./WorkspacePanel";

const scrollTo = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

export default function Workspaces() {
  // No event says that a folder has become a git repository, which is done in another window.
  const query = useQuery({
    ...workspacesQuery(useCompany().id),
    refetchOnMount: "always",
    refetchOnWindowFocus: "always",
  });
  const stale = useStale(query);
  const [params] = useSearchParams();
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New workspace
    </Button>
  );
  return (
    <Screen title="Workspaces" actions={add}>
      <Loaded what="the workspaces" query={query}>
        {(workspaces) =>
          workspaces.length === 0 ? (
            <Empty icon={Folder} title="No workspaces yet" action={add}>
              A workspace is a folder on this computer in which agents work.
            </Empty>
          ) : (
            <Panels>
              {workspaces.map((workspace) => (
                <div key={workspace.id} ref={workspace.id === params.get("show") ? scrollTo : undefined}>
                  <WorkspacePanel workspace={workspace} stale={stale} />
                </div>
              ))}
            </Panels>
          )
        }
      </Loaded>
      {adding && <WorkspaceDialog onClose={() => setAdding(false)} />}
    </Screen>
  );
}
