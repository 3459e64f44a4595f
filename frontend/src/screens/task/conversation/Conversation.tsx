import { useCallback, useEffect, useMemo, useState } from "react";
import type { Run, Task } from "@/api/records";
import { Loaded } from "@/ui/Loaded";
import { VirtualList } from "@/ui/VirtualList";
import { EditDialog } from "./EditDialog";
import { EntryRow } from "./EntryRow";
import { type Entry, entriesBesideRuns, entriesOfRun, interleave, type Records } from "./entries";
import { useRecords } from "./useRecords";
import { useTranscripts } from "./useTranscripts";

interface Props {
  task: Task;
  stale: boolean;
}

/** All that has happened on a task, in order. It fills a flex column. */
export function Conversation(props: Props) {
  const query = useRecords(props.task);
  const steps = useSteps(props.task, query.data?.runs);
  // The id of a comment, or of the task for its description. A row that scrolls out of view could not hold the edit.
  const [editedId, setEditedId] = useState<string>();
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <Loaded what="the conversation" query={query}>
        {(records) => <Entries {...props} records={records} steps={steps} onEdit={setEditedId} />}
      </Loaded>
      {editedId && <EditDialog task={props.task} id={editedId} onClose={() => setEditedId(undefined)} />}
    </div>
  );
}

const keyOf = ({ key }: Entry) => key;

/** Each open run costs a request. */
const workRunsOpen = 3;

/** The runs whose steps show. That is at first the last work and what is live, and a run never folds by itself. */
function useOpenRuns(runs: Run[]) {
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const lastWork = runs.filter(({ kind }) => kind === "work").slice(-workRunsOpen);
  const unasked = runs.filter(
    (run) => !(run.id in chosen) && (lastWork.includes(run) || (!run.endedAt && run.kind !== "reply")),
  );
  if (unasked.length > 0) setChosen({ ...chosen, ...Object.fromEntries(unasked.map(({ id }) => [id, true])) });
  const toggle = useCallback((id: string) => setChosen((was) => ({ ...was, [id]: !was[id] })), []);
  return [useMemo(() => runs.filter(({ id }) => chosen[id]), [runs, chosen]), toggle] as const;
}

const noRuns: Run[] = [];

/** The open runs with their steps. The last run is mostly one of them, so its steps are read before the runs are known. */
function useSteps({ lastRunId, checkoutRunId }: Task, runs: Run[] | undefined) {
  const [openRuns, toggleRun] = useOpenRuns(runs ?? noRuns);
  const followed = useMemo(() => {
    if (!runs && lastRunId) return [{ id: lastRunId, ended: lastRunId !== checkoutRunId }];
    return openRuns.map(({ id, endedAt }) => ({ id, ended: Boolean(endedAt) }));
  }, [runs, openRuns, lastRunId, checkoutRunId]);
  return { openRuns, toggleRun, views: useTranscripts(followed) };
}

interface EntriesProps extends Props {
  records: Records;
  steps: ReturnType<typeof useSteps>;
  onEdit(id: string): void;
}

function Entries({ task, stale, records, steps, onEdit }: EntriesProps) {
  const { runs, approvals } = records;
  const { openRuns, toggleRun, views } = steps;
  const [unfolded, setUnfolded] = useState<readonly number[]>([]);
  const toggleStep = useCallback(
    (id: number) => setUnfolded((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])),
    [],
  );
  const [following, setFollowing] = useState(true);
  useEffect(() => {
    for (const { transcript } of Object.values(views)) transcript.setReaderAtEnd(following);
  }, [views, following]);

  const others = useMemo(() => entriesBesideRuns(records), [records]);
  const entries = useMemo(() => {
    const ofRuns = runs.flatMap((run) => entriesOfRun(run, openRuns.includes(run), views[run.id]?.lines, approvals));
    return interleave(ofRuns, others);
  }, [runs, openRuns, views, approvals, others]);
  const failureReason = Object.values(views).find(({ error }) => error)?.error ?? null;
  const isRefetching = Object.values(views).some((view) => view.stale);
  const shared = { task, stale, runs, views, unfolded, toggleRun, toggleStep, onEdit };
  return (
    <Loaded what="the steps" query={{ data: entries, error: null, failureReason, isRefetching }}>
      {(items) => (
        <VirtualList
          label="Conversation"
          items={items}
          keyOf={keyOf}
          rowHeight={28}
          padding={10}
          follow
          onFollowChange={setFollowing}
        >
          {(entry) => <EntryRow entry={entry} {...shared} />}
        </VirtualList>
      )}
    </Loaded>
  );
}
