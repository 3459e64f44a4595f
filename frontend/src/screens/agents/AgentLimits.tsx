import { useState } from "react";
import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import type { Agent, Schemas } from "@/api/records";
import { AutoResumeField, readAutoResume } from "@/records/agent/AutoResumeField";
import { askIfLimitsStopRuns } from "@/records/budget/askIfRunsStop";
import { BudgetFields, BudgetLimits, readBudgetFields } from "@/records/budget/BudgetFields";
import { Spent } from "@/records/budget/Spent";
import { formatDuration } from "@/text/format";
import { Fact, Facts, Section } from "@/ui/Details";
import { Dialog } from "@/ui/Dialog";
import { EditButton } from "@/ui/DialogButton";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { MinutesField, readSeconds } from "@/ui/MinutesField";
import { SetUpOnly } from "@/ui/SetUpOnly";

const sessionLimits = [
  { name: "sessionMaxRuns", label: "Conversation runs", short: "Runs" },
  { name: "sessionMaxTokens", label: "Conversation tokens", short: "Tokens" },
  { name: "sessionMaxAgeHours", label: "Conversation hours", short: "Hours" },
] as const;

const formatLimit = (seconds: number) => formatDuration(seconds * 1000).replace(/ 0[ms]$/, "");

export function AgentLimits({ agent, stale }: { agent: Agent; stale: boolean }) {
  const edit = (
    <SetUpOnly>
      <EditButton name="limits" disabled={stale} dialog={(close) => <LimitsDialog agent={agent} onClose={close} />} />
    </SetUpOnly>
  );
  return (
    <>
      <Section title="Limits" action={edit}>
        <Facts>
          <Fact label="Each month">
            <BudgetLimits usd={agent.budgetMonthlyUsd} tokens={agent.budgetMonthlyTokens} />
          </Fact>
          <Spent ownerId={agent.id} />
          <Fact label="Check-in">
            {agent.heartbeatSeconds ? (
              `Every ${formatLimit(agent.heartbeatSeconds)}`
            ) : (
              <span className="text-muted">None</span>
            )}
          </Fact>
          <Fact label="Time limit">{formatLimit(agent.timeLimitSeconds)}</Fact>
          <Fact label="Idle limit">{formatLimit(agent.idleLimitSeconds)}</Fact>
          <Fact label="If interrupted">{agent.autoResume ? "Resumes by itself" : "Waits for you"}</Fact>
        </Facts>
      </Section>
      <Section title="Limits of a conversation">
        <Facts>
          {sessionLimits.map(({ name, short }) => (
            <Fact key={name} label={short}>
              {agent[name]?.toLocaleString("en") ?? <span className="text-muted">Default</span>}
            </Fact>
          ))}
        </Facts>
      </Section>
    </>
  );
}

function LimitsDialog({ agent: current, onClose }: { agent: Agent; onClose(): void }) {
  const [agent] = useState(current);
  const submit = async (field: (name: string) => string) => {
    const { budgetUsd, budgetTokens } = readBudgetFields(field);
    const body: Schemas["AgentFields"] = {
      budgetMonthlyUsd: budgetUsd,
      budgetMonthlyTokens: budgetTokens,
      heartbeatSeconds: readSeconds(field, "heartbeatSeconds"),
      timeLimitSeconds: readSeconds(field, "timeLimitSeconds") ?? 0,
      idleLimitSeconds: readSeconds(field, "idleLimitSeconds") ?? 0,
      ...readAutoResume(field),
    };
    for (const { name } of sessionLimits) body[name] = field(name) ? Number(field(name)) : null;
    const changes = changedFields<typeof body>(agent, body);
    await askIfLimitsStopRuns(agent.companyId, agent.id, changes.budgetMonthlyUsd, changes.budgetMonthlyTokens);
    return api.PATCH("/agents/{id}", { ...at(agent.id), body: changes });
  };
  return (
    <Dialog title={`Limits of ${agent.name}`} onClose={onClose}>
      <Form submitLabel="Save" submit={submit} onDone={onClose} onCancel={onClose}>
        <BudgetFields
          monthly
          usd={agent.budgetMonthlyUsd}
          tokens={agent.budgetMonthlyTokens}
          hint="You are warned at 80%. Its work stops when either is spent, until you raise it or the month ends."
        />
        <MinutesField
          name="heartbeatSeconds"
          label="Check-in"
          hint="How often it is shown what is new for it. With nothing new, no run starts."
          placeholder="Never"
          seconds={agent.heartbeatSeconds}
        />
        <div className="grid grid-cols-2 gap-3">
          <MinutesField
            name="timeLimitSeconds"
            label="Time limit"
            hint="The longest that a run may take."
            required
            seconds={agent.timeLimitSeconds}
          />
          <MinutesField
            name="idleLimitSeconds"
            label="Idle limit"
            hint="The longest that a run may be silent."
            required
            seconds={agent.idleLimitSeconds}
          />
        </div>
        <AutoResumeField defaultChecked={agent.autoResume} />
        <div className="grid grid-cols-2 sm:grid-cols-3 gap-x-3 gap-y-1">
          {sessionLimits.map(({ name, label }) => (
            <Field key={name} label={label}>
              <Input name={name} type="number" min={1} placeholder="Default" defaultValue={agent[name] ?? ""} />
            </Field>
          ))}
          <p className="col-span-3 text-muted text-sm">
            At the first of these that a conversation reaches, the task goes on in a new one, from its progress notes.
          </p>
        </div>
      </Form>
    </Dialog>
  );
}
