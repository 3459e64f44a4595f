import type { Workspace } from "@/api/records";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { Button } from "@/ui/Button";
import { CheckField } from "@/ui/CheckField";
import { Field, Input, Select } from "@/ui/Field";
import { DeliveryAdvice } from "./DeliveryAdvice";
import { useRemote } from "./useRemote";

type Delivery = Workspace["delivery"];

const deliveries = {
  merge: { label: "Merge on this computer", hint: "Accepting a task pushes nothing." },
  pull_request: {
    label: "Pull request",
    hint: "Accepting a task pushes its branch and opens a pull request. The task is done when that is merged.",
  },
};

export function readDeliveryFields(field: (name: string) => string) {
  return {
    delivery: field("delivery") as Delivery,
    draftPullRequests: field("draftPullRequests") === "on",
    issueLabel: field("issueLabel"),
    issueAgentId: field("issueAgentId") || null,
  };
}

interface Props {
  workspace?: Workspace;
  delivery: Delivery;
  onChange(delivery: Delivery): void;
}

/** Where accepted work goes, and which of GitHub's issues come in, as part of a Form. */
export function DeliveryFields({ workspace, delivery, onChange }: Props) {
  const remote = useRemote(workspace);
  const mayWatch = delivery === "pull_request" || remote?.repository || workspace?.issueLabel;
  return (
    <>
      <Field label="Delivery" hint={deliveries[delivery].hint}>
        <Select name="delivery" value={delivery} onChange={({ target }) => onChange(target.value as Delivery)}>
          {Object.entries(deliveries).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <DeliveryAdvice remote={remote} delivery={delivery}>
        <Button onClick={() => onChange("pull_request")}>Use pull requests</Button>
      </DeliveryAdvice>
      <div hidden={delivery !== "pull_request"}>
        <CheckField
          name="draftPullRequests"
          label="Open pull requests as drafts"
          defaultChecked={workspace?.draftPullRequests}
        />
      </div>
      <div className="grid grid-cols-2 gap-3" hidden={!mayWatch}>
        <Field label="Issue label" hint="GitHub issues with it become tasks.">
          <Input name="issueLabel" placeholder="None" spellCheck={false} defaultValue={workspace?.issueLabel} />
        </Field>
        <Field label="Issues go to">
          <AgentPicker name="issueAgentId" none="The backlog" defaultValue={workspace?.issueAgentId} />
        </Field>
      </div>
    </>
  );
}
