import { FolderKanban, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { AgentLink } from "@/records/agent/AgentLink";
import { useProjects } from "@/records/project/queries";
import { Progress } from "@/records/task/Progress";
import { WorkspaceName } from "@/records/workspace/WorkspaceName";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { RecordTable } from "@/ui/RecordTable";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import { ProjectDialog } from "./ProjectDialog";
import { TargetDate } from "./TargetDate";

const columns = {
  Name: "",
  Status: "w-28",
  Lead: "w-20 xl:w-32",
  Workspace: "w-36 max-xl:hidden",
  "Target date": "w-38",
  Progress: "w-36 xl:w-52",
};

export default function Projects() {
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New project
    </Button>
  );
  return (
    <Screen title="Projects" actions={add}>
      <Loaded what="the projects" query={useProjects()}>
        {(projects) =>
          projects.length === 0 ? (
            <Empty icon={FolderKanban} title="No projects yet" action={add}>
              A project groups tasks, and gives them a goal and a workspace.
            </Empty>
          ) : (
            <RecordTable columns={columns}>
              {projects.map((project) => (
                <tr key={project.id}>
                  <td>
                    <Link href={`/projects/${project.id}`} className="font-medium hover:underline">
                      {project.name}
                    </Link>
                  </td>
                  <td>
                    <Status status={project.status} className="align-top" />
                  </td>
                  <td>
                    <AgentLink id={project.leadAgentId} none="Nobody" />
                  </td>
                  <td className="max-xl:hidden">
                    <WorkspaceName id={project.workspaceId} none="Automatic" />
                  </td>
                  <td>
                    <TargetDate project={project} />
                  </td>
                  <td className="pr-4">
                    <Progress progress={project.progress} />
                  </td>
                </tr>
              ))}
            </RecordTable>
          )
        }
      </Loaded>
      {adding && <ProjectDialog onClose={() => setAdding(false)} />}
    </Screen>
  );
}
