import { Columns2, Plus, X } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import type { Task } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { useAgents } from "@/records/agent/queries";
import { ModelFields, readModelFields } from "@/records/connector/ModelFields";
import { useWorkspaces } from "@/records/workspace/queries";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";

const mostTries = 3;

/** Begins the API's names for the fields of a try. */
const prefixOf = (index: number) => `tries[${index}].`;

/** Offered for an open task in git, unless it has been worked on in the shared folder. */
export function TryButton({ task, stale }: { task: Task; stale: boolean }) {
  const inGit = byId(useWorkspaces(), task.effectiveWorkspaceId)?.git;
  if (!inGit || task.status === "done" || task.status === "cancelled" || (task.lastRunId && !task.branch)) return null;
  return (
    <DialogButton
      variant="quiet"
      icon={Columns2}
      disabled={stale}
      dialog={(close) => <TryDialog task={task} onClose={close} />}
    >
      Try twice
    </DialogButton>
  );
}

function TryDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const [, setParams] = useSearchParams();
  // Work that has begun is the first try.
  const [first] = useState(task.lastRunId || task.tryOf ? 2 : 1);
  const [last, setLast] = useState(2);
  const numbers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const submit = (field: (name: string) => string) => {
    const tries = numbers.map((_, index) => ({
      assigneeAgentId: field(`${prefixOf(index)}assigneeAgentId`),
      ...readModelFields(field, prefixOf(index)),
    }));
    return api.POST("/tasks/{id}/tries", { ...at(task.id), body: { tries } });
  };
  const compare = () => {
    onClose();
    setParams({ tab: "tries" });
  };
  return (
    <Dialog title={`Try ${task.key} more than once`} onClose={onClose}>
      <Form submitLabel="Start the tries" submit={submit} onDone={compare} onCancel={onClose}>
        <p className="text-muted">
          Each try has a branch of its own, and the task's budget. Accepting one cancels the others.
          {first > 1 && " The work so far is the first try."}
        </p>
        {numbers.map((number, index) => (
          <TryFields
            key={number}
            number={number}
            prefix={prefixOf(index)}
            agentId={number === 1 ? task.assigneeAgentId : null}
          />
        ))}
        <Button
          className="w-fit"
          icon={last < mostTries ? Plus : X}
          onClick={() => setLast(last < mostTries ? last + 1 : last - 1)}
        >
          {last < mostTries ? "Add a try" : "Leave out the last"}
        </Button>
      </Form>
    </Dialog>
  );
}

function TryFields({ number, prefix, agentId }: { number: number; prefix: string; agentId: string | null }) {
  const [chosenId, setChosenId] = useState(agentId);
  const agent = byId(useAgents(), chosenId);
  return (
    <div className="grid gap-3 sm:grid-cols-[1fr_2fr]">
      <Field label={`Agent of try ${number}`}>
        <AgentPicker
          name={`${prefix}assigneeAgentId`}
          required
          none="Choose an agent"
          value={chosenId}
          onChange={setChosenId}
        />
      </Field>
      <ModelFields key={agent?.connectorId} prefix={prefix} connectorId={agent?.connectorId} usual={agent} />
    </div>
  );
}
