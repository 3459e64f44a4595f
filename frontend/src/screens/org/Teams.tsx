import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { AgentLink } from "@/records/agent/AgentLink";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useTeam } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { plain } from "@/text/plain";
import { CheckField } from "@/ui/CheckField";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Dialog } from "@/ui/Dialog";
import { EditButton } from "@/ui/DialogButton";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { useDraftChoice } from "@/ui/useDraftField";

type Team = Schemas["Team"];

/** Describes the team that the chart shows. */
export function TeamBand({ team }: { team: Team }) {
  return (
    <section aria-label={`Team ${team.name}`} className="flex shrink-0 items-start gap-1 border-b px-4 py-2">
      <div className="wrap-anywhere min-w-0 flex-1">
        <h2 className="mr-2 inline font-medium">{team.name}</h2>
        {team.managerAgentId && (
          <span className="text-muted">
            led by <AgentLink id={team.managerAgentId} />
          </span>
        )}
        <p className="line-clamp-2 whitespace-pre-line text-muted text-sm">
          {plain(team.description).replace(/\n+/g, "\n")}
        </p>
      </div>
      <SetUpOnly>
        <EditButton name={team.name} dialog={(close) => <TeamDialog team={team} onClose={close} />} />
        <RemoveButton
          name={team.name}
          effect="Its agents stay, and so do their reporting lines."
          act={() => api.DELETE("/teams/{id}", at(team.id))}
        />
      </SetUpOnly>
    </section>
  );
}

/** Edits a team, or without one adds one. */
export function TeamDialog({ team, onSaved, onClose }: { team?: Team; onSaved?(id: string): void; onClose(): void }) {
  const company = useCompany();
  const agents = useTeam()?.toSorted((a, b) => a.name.localeCompare(b.name));
  const draft = `team ${team?.id ?? company.id}`;
  const [agentIds, setAgentIds] = useDraftChoice("agentIds", team?.agentIds ?? [], draft);
  const submit = (field: (name: string) => string) => {
    const body = {
      name: field("name"),
      description: field("description"),
      managerAgentId: field("managerAgentId") || null,
      agentIds,
    };
    return answer(
      team
        ? api.PATCH("/teams/{id}", { ...at(team.id), body })
        : api.POST("/companies/{id}/teams", { ...at(company.id), body }),
    );
  };
  const done = ({ id }: Team) => {
    onSaved?.(id);
    onClose();
  };
  return (
    <Dialog title={team ? "Edit team" : "New team"} onClose={onClose}>
      <Form draft={draft} submitLabel={team ? "Save" : "Add team"} submit={submit} onDone={done} onCancel={onClose}>
        <div className="grid grid-cols-2 gap-3">
          <Field label="Name">
            <Input name="name" required autoFocus defaultValue={team?.name} />
          </Field>
          <Field label="Led by" hint="A team changes no reporting line.">
            <AgentPicker name="managerAgentId" none="Nobody" defaultValue={team?.managerAgentId} />
          </Field>
        </div>
        <Field label="Description">
          <TextArea name="description" rows={3} defaultValue={team?.description} />
        </Field>
        <fieldset className="min-w-0">
          <legend className="mb-1 font-medium text-sm">Members</legend>
          <div className="wrap-anywhere grid max-h-56 grid-cols-2 gap-1.5 overflow-y-auto rounded-md border p-2.5">
            {agents?.map(({ id, name }) => (
              <CheckField
                key={id}
                label={name}
                checked={agentIds.includes(id)}
                onChange={({ target }) =>
                  setAgentIds(target.checked ? [...agentIds, id] : agentIds.filter((other) => other !== id))
                }
              />
            ))}
          </div>
        </fieldset>
      </Form>
    </Dialog>
  );
}
