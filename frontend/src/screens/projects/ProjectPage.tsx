import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Link, useLocation, useParams } from "wouter";
import { answer, api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Project } from "@/api/records";
import { useStale } from "@/live/connection";
import { AgentLink } from "@/records/agent/AgentLink";
import { useCompanyOf } from "@/records/company/current";
import { useGoals } from "@/records/goal/queries";
import { openNewTask } from "@/records/task/NewTask";
import { Progress } from "@/records/task/Progress";
import { TasksOf } from "@/records/task/TasksOf";
import { WorkspaceName } from "@/records/workspace/WorkspaceName";
import { Markdown } from "@/text/Markdown";
import { Button } from "@/ui/Button";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Crumb } from "@/ui/Crumb";
import { Fact, Facts, Section, WithDetails } from "@/ui/Details";
import { EditButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { Status } from "@/ui/Status";
import { ProjectDialog } from "./ProjectDialog";
import { TargetDate } from "./TargetDate";

interface Props {
  project: Project;
  stale: boolean;
}

export default function ProjectPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({ queryKey: ["project", id], queryFn: () => answer(api.GET("/projects/{id}", at(id))) });
  const stale = useStale(query);
  return (
    <Loaded what="the project" query={query}>
      {(project) => <ProjectView project={project} stale={stale} />}
    </Loaded>
  );
}

function ProjectView({ project, stale }: Props) {
  useCompanyOf(project);
  const [, navigate] = useLocation();
  const its = { projectId: project.id };
  const actions = (
    <>
      <Button variant="primary" icon={Plus} onClick={() => openNewTask(its)}>
        Add task
      </Button>
      <RemoveButton
        name={project.name}
        effect="Its tasks stay, in the folder that they had. This cannot be undone."
        disabled={stale}
        act={() => api.DELETE("/projects/{id}", at(project.id))}
        onDone={() => navigate("/projects", { replace: true })}
      />
    </>
  );
  return (
    <Screen title={project.name} lead={<Crumb href="/projects">Projects</Crumb>} actions={actions}>
      <WithDetails details={<ProjectDetails project={project} stale={stale} />}>
        <TasksOf companyId={project.companyId} filter={its} href={`/tasks?project=${project.id}`} />
      </WithDetails>
    </Screen>
  );
}

function ProjectDetails({ project, stale }: Props) {
  const goal = byId(useGoals(), project.goalId);
  const edit = (
    <EditButton
      name={project.name}
      disabled={stale}
      dialog={(close) => <ProjectDialog project={project} onClose={close} />}
    />
  );
  return (
    <>
      <Section title="Project" action={edit}>
        <Facts>
          <Fact label="Status">
            <Status status={project.status} />
          </Fact>
          <Fact label="Progress">
            <Progress progress={project.progress} />
          </Fact>
          {goal && (
            <Fact label="Goal">
              <Link href="/goals" className="hover:underline">
                {goal.title}
              </Link>
            </Fact>
          )}
          <Fact label="Lead">
            <AgentLink id={project.leadAgentId} none="Nobody" />
          </Fact>
          <Fact label="Target date">
            <TargetDate project={project} />
          </Fact>
          <Fact label="Workspace">
            <WorkspaceName id={project.workspaceId} none="Automatic" />
          </Fact>
        </Facts>
      </Section>
      {project.description && (
        <Section title="Description">
          <Markdown text={project.description} />
        </Section>
      )}
    </>
  );
}
