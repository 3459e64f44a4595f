import { useQuery } from "@tanstack/react-query";
import { Pause, Play, Repeat } from "lucide-react";
import { useLocation } from "wouter";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { AgentLink } from "@/records/agent/AgentLink";
import { useCompany, useCompanyOf } from "@/records/company/current";
import { ProjectName } from "@/records/project/ProjectName";
import { WorkspaceName } from "@/records/workspace/WorkspaceName";
import { Markdown } from "@/text/Markdown";
import { ActionButton } from "@/ui/Action";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Crumb } from "@/ui/Crumb";
import { Fact, Facts, Section, WithDetails } from "@/ui/Details";
import { EditButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Screen } from "@/ui/Screen";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { Status } from "@/ui/Status";
import { Firings } from "./Firings";
import { RoutineDialog } from "./RoutineDialog";
import { Schedule } from "./Schedule";
import { Upcoming } from "./Upcoming";
import { Webhook } from "./Webhook";

interface Props {
  routine: Schemas["Routine"];
  stale: boolean;
}

export function RoutinePage({ id }: { id: string }) {
  const query = useQuery({ queryKey: ["routine", id], queryFn: () => answer(api.GET("/routines/{id}", at(id))) });
  const stale = useStale(query);
  return (
    <Loaded what="the routine" query={query}>
      {(routine) => <RoutineView routine={routine} stale={stale} />}
    </Loaded>
  );
}

function RoutineView({ routine, stale }: Props) {
  useCompanyOf(routine);
  const [, navigate] = useLocation();
  const paused = routine.status === "paused";
  const toggle = () =>
    api.PATCH("/routines/{id}", { ...at(routine.id), body: { status: paused ? "active" : "paused" } });
  const fire = () => api.POST("/routines/{id}/firings", at(routine.id));
  const actions = (
    <>
      <SetUpOnly>
        <ActionButton icon={paused ? Repeat : Pause} disabled={stale} act={toggle}>
          {paused ? "Resume" : "Pause"}
        </ActionButton>
      </SetUpOnly>
      <ActionButton variant="primary" icon={Play} disabled={stale} act={fire}>
        Run now
      </ActionButton>
      <SetUpOnly>
        <RemoveButton
          name={routine.title}
          effect="Its history and its webhook go with it. The tasks that it made stay."
          disabled={stale}
          act={() => api.DELETE("/routines/{id}", at(routine.id))}
          onDone={() => navigate("/routines", { replace: true })}
        />
      </SetUpOnly>
    </>
  );
  return (
    <Screen title={routine.title} lead={<Crumb href="/routines">Routines</Crumb>} actions={actions}>
      <WithDetails details={<RoutineDetails routine={routine} stale={stale} />}>
        <Firings routineId={routine.id} />
      </WithDetails>
    </Screen>
  );
}

function RoutineDetails({ routine, stale }: Props) {
  const company = useCompany();
  const edit = (
    <SetUpOnly>
      <EditButton
        name={routine.title}
        disabled={stale}
        dialog={(close) => <RoutineDialog routine={routine} onClose={close} />}
      />
    </SetUpOnly>
  );
  return (
    <>
      <Section title="Routine" action={edit}>
        <Facts>
          <Fact label="Status">
            <Status status={routine.status} />
          </Fact>
          <Fact label="Schedule">
            {routine.schedule ? <Schedule cron={routine.schedule} /> : <span className="text-muted">None</span>}
          </Fact>
          {routine.schedule && <Fact label="Time zone">{routine.timeZone}</Fact>}
          {routine.schedule && <Fact label="If missed">{routine.catchUp ? "Fires once" : "Does not fire"}</Fact>}
          <Fact label="If still open">{routine.overlap ? "Adds a task" : "Skips"}</Fact>
        </Facts>
      </Section>
      {routine.nextAt && (
        <Section title="Next times">
          {company.status === "active" ? (
            <Upcoming schedule={routine.schedule} timeZone={routine.timeZone} count={5} />
          ) : (
            <p className="text-muted">None while the company is {company.status}.</p>
          )}
        </Section>
      )}
      <Section title="Its tasks">
        <Facts>
          <Fact label="Assignee">
            <AgentLink id={routine.assigneeAgentId} none="Nobody" />
          </Fact>
          <Fact label="Reviewer">
            <AgentLink id={routine.reviewerAgentId} none="Nobody" />
          </Fact>
          <Fact label="Project">
            <ProjectName id={routine.projectId} none="None" />
          </Fact>
          <Fact label="Workspace">
            <WorkspaceName id={routine.workspaceId} none="Automatic" />
          </Fact>
          {routine.criteria.length > 0 && <Fact label="Criteria">{routine.criteria.length}</Fact>}
        </Facts>
        {routine.description && (
          <div className="mt-2">
            <Markdown text={routine.description} />
          </div>
        )}
      </Section>
      <Webhook routine={routine} stale={stale} />
    </>
  );
}
