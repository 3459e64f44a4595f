import { useState } from "react";
import { api, at } from "@/api/client";
import type { Approval, Schemas } from "@/api/records";
import { useMaySetUp } from "@/api/rights";
import { plain } from "@/text/plain";
import { useFieldAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { RestoredDraft } from "@/ui/DraftNotices";
import { Field, FieldError, Input, TextArea } from "@/ui/Field";
import { submitOnShortcut } from "@/ui/Form";
import { inWordsOf } from "@/ui/refusal";
import { useDraft } from "@/ui/useDraft";
import { detailsOf, kinds } from "./kinds";

/** The ways to answer a pending approval. What is typed goes with whichever is chosen. */
export function Answer({ approval, stale }: { approval: Approval; stale: boolean }) {
  const maySetUp = useMaySetUp();
  const { id, kind } = approval;
  const { approve, deny, note } = kinds[kind];
  const { options = [], proposed, unit, issue } = detailsOf(approval);
  const draft = `answer ${id}`;
  const [text, setText] = useDraft(draft);
  const [amount, setAmount] = useState(String(proposed));
  const action = useFieldAction(async (body: Schemas["Answer"]) => {
    await api.POST("/approvals/{id}/answer", { ...at(id), body });
    setText("");
  });
  const amountRefusal = action.refusedField === "amount" ? action.refusal : null;
  const limit = { label: "New limit", unit: unit === "usd" ? "dollars" : "tokens" };
  const disabled = stale || action.isPending || action.isSuccess;
  const send = (answer: Schemas["Answer"]) => disabled || action.mutate({ text, ...answer });
  const asks = kind === "question";
  return (
    <form
      className="flex flex-col gap-2"
      // Outside a question, the text is usually the reason for denying, so the shortcut must not approve.
      onKeyDown={asks ? submitOnShortcut : undefined}
      onSubmit={(event) => {
        event.preventDefault();
        send({ decision: "approve", amount: kind === "budget" ? Number(amount) : undefined });
      }}
    >
      {options.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {[...new Set(options)].map((option) => (
            <Button
              key={option}
              disabled={disabled}
              className="wrap-anywhere h-auto! min-h-7 max-w-full whitespace-normal! py-0.75 text-left"
              onClick={() => send({ decision: "approve", text: `${option}\n\n${text}` })}
            >
              {plain(option)}
            </Button>
          ))}
        </div>
      )}
      <RestoredDraft draft={draft} />
      {note && (
        <Field label={note} labelHidden error={action.refusedField === "text" ? action.refusal : null}>
          <TextArea
            required={asks}
            rows={Math.min(8, text.split("\n").length)}
            placeholder={options.length > 0 ? "Or write another answer" : note}
            className="resize-none"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </Field>
      )}
      <div className="flex flex-wrap items-center gap-2 max-sm:*:data-button:grow">
        {kind === "budget" && (
          <>
            <label htmlFor={`amount-${id}`}>
              {limit.label}, in {limit.unit}
            </label>
            <Input
              id={`amount-${id}`}
              aria-invalid={amountRefusal ? true : undefined}
              type="number"
              required
              min={0}
              step={unit === "usd" ? "any" : 1}
              className="h-7! w-32!"
              value={amount}
              onChange={({ target }) => setAmount(target.value)}
            />
          </>
        )}
        <Button type="submit" variant="primary" disabled={disabled}>
          {issue ? "Take the issue" : approve}
        </Button>
        {kind === "tool" && maySetUp && (
          <Button
            title="This exact call no longer waits for you. You can take that back on the agent's page."
            disabled={disabled}
            onClick={() => send({ decision: "always" })}
          >
            Always for this agent
          </Button>
        )}
        {kind === "host" && maySetUp && approval.subjectId && (
          <Button disabled={disabled} onClick={() => send({ decision: "always" })}>
            Always allow
          </Button>
        )}
        <Button disabled={disabled} onClick={() => send({ decision: "deny" })}>
          {issue ? "Cancel the task" : deny}
        </Button>
      </div>
      {action.refusal && action.refusedField !== "text" && (
        <FieldError>{amountRefusal ? inWordsOf(limit, amountRefusal) : action.refusal.message}</FieldError>
      )}
    </form>
  );
}
