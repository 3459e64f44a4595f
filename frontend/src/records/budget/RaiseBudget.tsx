import { TrendingUp } from "lucide-react";
import { useState } from "react";
import { api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { formatTokens, formatUsd } from "@/text/format";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";

interface Props {
  companyId: string;
  /** The spentBudget of a task that it holds back. */
  budget: Schemas["SpentBudget"];
  /** What else is to be done once it is raised. */
  after?(): Promise<unknown>;
}

const nameOf = ({ scope, name }: Props["budget"]) => `${scope === "task" ? "budget" : "monthly budget"} of ${name}`;

function RaiseBudget({ companyId, budget: current, after, onClose }: Props & { onClose(): void }) {
  // The budget that the person began to type for.
  const [budget] = useState(current);
  const { ownerId, unit, limit, spent, proposed } = budget;
  const inWords = unit === "usd" ? formatUsd : formatTokens;
  const raise = async (field: (name: string) => string) => {
    const body = { ownerId, unit, amount: Number(field("amount")) };
    await api.POST("/companies/{id}/budget-raises", { ...at(companyId), body });
    await after?.();
  };
  return (
    <Form submitLabel="Raise and go on" submit={raise} onDone={onClose} onCancel={onClose}>
      <Field
        label="New limit"
        unit={unit === "usd" ? "dollars" : "tokens"}
        hint={`${inWords(spent)} of ${inWords(limit)} is spent. The tasks that it has stopped go on, as do those that wait for it.`}
      >
        <Input
          name="amount"
          type="number"
          required
          min={0}
          step={unit === "usd" ? "any" : 1}
          defaultValue={proposed}
          className="max-w-40"
        />
      </Field>
    </Form>
  );
}

/** Raises a spent budget. The tasks that it has stopped, and those that wait for it, then go on. */
export function RaiseBudgetButton({
  stale,
  variant = "primary",
  ...props
}: Props & { stale?: boolean; variant?: "primary" | "secondary" }) {
  const away = useStale();
  const dialog = (close: () => void) => (
    <Dialog title={`Raise the ${nameOf(props.budget)}`} onClose={close}>
      <RaiseBudget {...props} onClose={close} />
    </Dialog>
  );
  return (
    <DialogButton variant={variant} icon={TrendingUp} disabled={stale || away} dialog={dialog}>
      Raise the budget…
    </DialogButton>
  );
}
