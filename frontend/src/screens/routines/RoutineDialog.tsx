import { useId } from "react";
import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useCompany } from "@/records/company/current";
import { ProjectPicker } from "@/records/project/ProjectPicker";
import { CriteriaFields, readCriteriaFields } from "@/records/task/CriteriaFields";
import { PriorityPicker } from "@/records/task/Priority";
import { WorkspacePicker } from "@/records/workspace/WorkspacePicker";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, Select, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useDraftChoice } from "@/ui/useDraftField";
import { presets } from "./Schedule";
import { Upcoming } from "./Upcoming";

type Routine = Schemas["Routine"];

/** Edits a routine, or without one adds one. */
export function RoutineDialog({ routine, onClose }: { routine?: Routine; onClose(): void }) {
  const company = useCompany();
  const submit = (field: (name: string) => string) => {
    const body: Schemas["RoutineFields"] = {
      title: field("title"),
      description: field("description"),
      schedule: field("schedule"),
      timeZone: field("timeZone"),
      catchUp: field("catchUp") === "on",
      overlap: field("overlap") === "on",
      assigneeAgentId: field("assigneeAgentId") || null,
      projectId: field("projectId") || null,
      workspaceId: field("workspaceId") || null,
      priority: field("priority") as Routine["priority"],
      ...readCriteriaFields(field),
    };
    return routine
      ? api.PATCH("/routines/{id}", { ...at(routine.id), body: changedFields<typeof body>(routine, body) })
      : api.POST("/companies/{id}/routines", { ...at(company.id), body });
  };
  return (
    <Dialog title={routine ? `Edit ${routine.title}` : "New routine"} onClose={onClose}>
      <Form
        draft={`routine ${routine?.id ?? company.id}`}
        submitLabel={routine ? "Save" : "Add routine"}
        submit={submit}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="Title">
          <Input name="title" required autoFocus placeholder="What should be done?" defaultValue={routine?.title} />
        </Field>
        <Field label="Description">
          <TextArea
            name="description"
            rows={3}
            placeholder="For each task, in Markdown"
            defaultValue={routine?.description}
          />
        </Field>
        <ScheduleFields routine={routine} />
        <CheckField
          name="catchUp"
          label="Catch up"
          hint="After a sleep, a closed app or a paused company, fire once for all that were missed."
          defaultChecked={routine?.catchUp ?? true}
        />
        <CheckField name="overlap" label="Fire even while its last task is open" defaultChecked={routine?.overlap} />
        <div className="grid grid-cols-2 gap-3">
          <Field label="Assignee">
            <AgentPicker name="assigneeAgentId" none="Nobody: to the backlog" defaultValue={routine?.assigneeAgentId} />
          </Field>
          <Field label="Priority">
            <PriorityPicker name="priority" defaultValue={routine?.priority ?? "medium"} />
          </Field>
          <Field label="Project">
            <ProjectPicker name="projectId" none="No project" defaultValue={routine?.projectId} />
          </Field>
          <Field label="Workspace">
            <WorkspacePicker name="workspaceId" none="Automatic" defaultValue={routine?.workspaceId} />
          </Field>
        </div>
        <CriteriaFields task={routine ?? {}} />
      </Form>
    </Dialog>
  );
}

function ScheduleFields({ routine }: { routine?: Routine }) {
  const [schedule, setSchedule] = useDraftChoice("schedule", routine?.schedule ?? "0 9 * * mon-fri");
  const [timeZone, setTimeZone] = useDraftChoice(
    "timeZone",
    routine?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  const zones = useId();
  return (
    <>
      <div className="grid grid-cols-2 sm:grid-cols-3 gap-3">
        <Field label="Repeat">
          <Select value={schedule} onChange={({ target }) => setSchedule(target.value)}>
            {Object.entries({ [schedule]: "Custom", ...presets }).map(([value, label]) => (
              <option key={label} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Cron expression">
          <Input
            name="schedule"
            spellCheck={false}
            className="font-mono text-sm"
            value={schedule}
            onChange={({ target }) => setSchedule(target.value)}
          />
        </Field>
        <Field label="Time zone">
          <Input
            name="timeZone"
            required
            list={zones}
            spellCheck={false}
            value={timeZone}
            onChange={({ target }) => setTimeZone(target.value)}
          />
        </Field>
      </div>
      <datalist id={zones}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <div className="-mt-1.5 min-h-13 text-muted text-sm">
        {schedule.trim() ? (
          <Upcoming schedule={schedule} timeZone={timeZone.trim() || "UTC"} count={3} />
        ) : (
          "It fires by hand, or by the webhook that its page can set up."
        )}
      </div>
    </>
  );
}
