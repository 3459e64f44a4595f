import { X } from "lucide-react";
import { toast } from "sonner";
import { readAllTasks, type TaskFilter } from "@/api/queries";
import { useCompany } from "@/records/company/current";
import { byReason, countOf, type Failure } from "@/records/task/bulk";
import { counted } from "@/text/format";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Key } from "@/ui/Key";
import { BulkActions } from "./BulkActions";
import type { Plan } from "./plans";
import { aboveTheList, useBulk } from "./useBulk";
import type { Selection } from "./useSelection";

interface Props {
  filter: TaskFilter;
  /** How many tasks the filter matches, whether loaded or not. It is undefined while they are counted. */
  total?: number;
  selection: Selection;
  stale: boolean;
}

/** The foot of the list: its size, or what can be done with the selected tasks. Those that fail stay selected. */
export function BulkBar({ filter, total, selection, stale }: Props) {
  const companyId = useCompany().id;
  const bulk = useBulk((failed) => {
    // Tasks that come to match the filter later must not find themselves selected.
    if (failed.length > 0 || selection.allBut) selection.select(failed);
  });
  const count = selection.countOutOf(total);

  const readSelected = async () => {
    if (!selection.reachesUnloaded) return selection.loaded;
    const all = await bulk.tracking("Reading", total, (signal, show) => readAllTasks(companyId, filter, signal, show));
    return all.filter(({ id }) => selection.has(id));
  };
  const start = async (plan: Plan) => {
    try {
      const job = await plan(await readSelected());
      if (job) await bulk.run(job);
    } catch (error) {
      if ((error as Error).name !== "AbortError") toast.error((error as Error).message, aboveTheList);
    }
  };

  return (
    <>
      {(total !== 0 || bulk.progress) && (
        <section
          aria-label="Selection"
          className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-0.5 border-t px-4 py-1 max-md:py-0"
        >
          <label className="flex items-center pointer-coarse:-ml-4 pointer-coarse:pl-4">
            <input
              type="checkbox"
              aria-label="Select all"
              className="mr-2 size-3.5 accent-action"
              checked={count === total && count !== 0}
              onChange={({ target }) => (target.checked ? selection.selectAll() : selection.select([]))}
            />
          </label>
          <span role="status" className="mr-auto text-muted tabular-nums">
            {bulk.progress ?? describe(count, total)}
          </span>
          {bulk.progress && <Button onClick={bulk.callOff}>Call off</Button>}
          {count === 0 ? (
            <span className="flex items-center gap-1.5 text-muted text-sm pointer-coarse:hidden">
              <Key>X</Key> selects a row, <Key>Shift</Key> a range
            </span>
          ) : (
            <>
              {total !== undefined && count !== total && (
                <Button variant="quiet" className="px-1.5!" onClick={selection.selectAll}>
                  Select all {total.toLocaleString("en")}
                </Button>
              )}
              <div className="max-md:order-last max-md:-mx-4 max-md:flex max-md:w-screen max-md:overflow-x-auto max-md:px-2 md:contents">
                <BulkActions disabled={stale || !!bulk.progress} start={start} />
              </div>
              <Button variant="quiet" icon={X} aria-label="Clear the selection" onClick={() => selection.select([])} />
            </>
          )}
        </section>
      )}
      {bulk.report && (
        <Dialog title={bulk.report.title} onClose={bulk.closeReport}>
          <Failures failures={bulk.report.failures} />
        </Dialog>
      )}
    </>
  );
}

function describe(selected: number | undefined, total: number | undefined) {
  if (selected === 0) return total === undefined ? "Counting…" : counted(total, "task");
  if (selected === undefined) return "All selected";
  return `${selected.toLocaleString("en")}${total === undefined ? "" : ` of ${total.toLocaleString("en")}`} selected`;
}

function Failures({ failures }: { failures: Failure[] }) {
  return (
    <ul className="wrap-anywhere divide-y">
      {byReason(failures).map(({ reason, tasks: [first, ...others] }) => (
        <li key={reason} className="py-2">
          <p className="font-medium">
            {first?.key} {first?.title}
          </p>
          <p className="text-muted">{reason}</p>
          {others.length > 0 && (
            <p className="text-muted text-sm">
              The same goes for {countOf(others)}: {others.map(({ key }) => key).join(", ")}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
