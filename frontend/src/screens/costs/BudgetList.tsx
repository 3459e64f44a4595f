import clsx from "clsx";
import { Pencil, Plus, TriangleAlert } from "lucide-react";
import { useRef, useState } from "react";
import { Link } from "wouter";
import { useMaySetUp } from "@/api/rights";
import { useStale } from "@/live/connection";
import type { Budget } from "@/records/budget/amounts";
import { useBudgets } from "@/records/budget/budgets";
import { counted } from "@/text/format";
import { Button } from "@/ui/Button";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Panel";
import { Limits, TaskBudget } from "./Limits";
import { Meter } from "./Meter";

const grid =
  "grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_minmax(0,3fr)_1.25rem] items-center gap-x-6 max-sm:grid-cols-[minmax(0,1fr)_minmax(0,1fr)_1.75rem] max-sm:gap-x-3 max-sm:*:first:col-span-3";

export function BudgetList() {
  const query = useBudgets();
  const stale = useStale(query);
  return (
    <Panel
      title="Budgets"
      note="For this month in UTC; a task's has no reset"
      actions={
        <DialogButton variant="quiet" icon={Plus} disabled={stale} dialog={(close) => <TaskBudget onClose={close} />}>
          Task budget
        </DialogButton>
      }
    >
      <Loaded what="the budgets" query={query}>
        {(budgets) => (
          <>
            <div aria-hidden className={`${grid} h-8 border-b px-4 font-medium text-muted text-sm`}>
              <span className="max-sm:hidden">For</span>
              <span>Dollars</span>
              <span>Tokens</span>
            </div>
            <ul className="divide-y">
              {budgets.map((budget) => (
                <Row key={budget.ownerId} budget={budget} stale={stale} />
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Row({ budget, stale }: { budget: Budget; stale: boolean }) {
  const { scope, ownerId, name, title, usd, tokens, dearestRuns, unreportedRuns } = budget;
  const [editing, setEditing] = useState(false);
  const editable = useMaySetUp() || scope === "task";
  const opener = useRef<HTMLButtonElement>(null);
  const close = () => {
    setEditing(false);
    opener.current?.focus();
  };
  const href = { company: "/settings", agent: `/agents/${ownerId}`, task: `/tasks/${name}` }[scope];
  return (
    <li aria-label={name} className="flex flex-col gap-1.5 px-4 py-1.5">
      <div className={grid}>
        <Link href={href} title={title || name} className="truncate rounded text-muted hover:underline">
          <span className={clsx("mr-2 text-ink", scope === "company" && "font-medium")}>{name}</span>
          <span className="text-sm">{scope === "company" ? "All agents" : title}</span>
        </Link>
        <Meter budget={budget} unit="usd" />
        <Meter budget={budget} unit="tokens" />
        {editable && (
          <Button
            ref={opener}
            variant="quiet"
            icon={Pencil}
            title="Edit"
            aria-label={`Edit the budget of ${name}`}
            aria-expanded={editing}
            disabled={stale}
            onClick={() => setEditing(!editing)}
          />
        )}
      </div>
      {usd.limit !== null && dearestRuns > 0 && (
        <p className="flex gap-1.5 text-sm">
          <TriangleAlert aria-hidden className="mt-0.5 size-3.5 shrink-0 text-warn" />
          This counts {counted(dearestRuns, "run")} with no price at the dearest known rate. Add a price below to
          correct that.
        </p>
      )}
      {(usd.limit ?? tokens.limit) !== null && unreportedRuns > 0 && (
        <p className="text-muted text-sm">
          Not counted: {counted(unreportedRuns, "run")} that ended without reporting usage.
        </p>
      )}
      {editing && <Limits scope={scope} id={ownerId} usd={usd.limit} tokens={tokens.limit} onClose={close} />}
    </li>
  );
}
