import { useQuery } from "@tanstack/react-query";
import { Hourglass, ScrollText, SearchX } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { pendingApprovalsQuery } from "@/api/queries";
import type { Event, Run } from "@/api/records";
import { type Step, waitingStep } from "@/live/steps";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import { RawRow } from "./RawRow";
import { StepRow } from "./StepRow";
import { useTranscript } from "./useTranscript";

interface Props {
  run: Run;
  search: string;
  raw: boolean;
  /** The event to start at, instead of the end. */
  place?: number;
  /** Asks to start again at an event, or at the end. */
  onJump(place?: number): void;
}

const eventKey = ({ id }: Event) => id;
const stepKey = ({ event }: Step) => event.id;

/** The step that shows an event, or the one before it if none does. */
function stepOf(steps: readonly Step[], id: number) {
  return steps.find(({ result }) => result?.id === id) ?? steps.findLast(({ event }) => event.id <= id);
}

/** A run's steps, its raw events, or its matches of a search. */
export function Rows({ run, search, raw, place, onJump }: Props) {
  const { transcript, query } = useTranscript(run.id, search, place);
  const lines = query.data;
  const pending = useQuery(pendingApprovalsQuery(run.companyId)).data ?? [];
  const waiting = new Map(
    pending
      .filter(({ kind, runId }) => kind === "tool" && runId === run.id)
      .map((approval) => [waitingStep(lines?.steps ?? [], approval)?.event.id, approval]),
  );
  // Kept here, since a row that scrolls out of view is unmounted.
  const [toggled, setToggled] = useState<readonly number[]>([]);
  const toggle = useCallback(
    (id: number) => setToggled((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])),
    [],
  );
  const live = !run.endedAt;
  const command = run.kind === "command";
  const asEvents = raw || search !== "";
  const empty = (asEvents ? lines?.events : lines?.steps)?.length === 0;
  useEffect(() => {
    if (empty && lines?.hasEarlier) void transcript.loadEarlier();
  }, [empty, lines, transcript]);

  const found = place && !asEvents ? stepOf(lines?.steps ?? [], place)?.event.id : place;
  const list = {
    follow: true,
    padding: 10,
    current: found,
    onStartReached: transcript.loadEarlier,
    onEndReached: lines?.hasLater ? transcript.loadLater : undefined,
    onLatest: lines?.hasLater ? () => onJump() : undefined,
    onFollowChange: transcript.setReaderAtEnd,
  };
  const row = (event: Event) => ({ event, unfolded: toggled.includes(event.id) !== (event.id === found) });
  return (
    <Loaded what="the transcript" query={query}>
      {({ events, steps, hasLater }) => {
        if (empty) return <Nothing search={search} live={live} command={command} />;
        const label = search ? "Matches" : "Raw output";
        const missing = live ? "running" : "unknown";
        return asEvents ? (
          <VirtualList key="events" {...list} label={label} items={events} keyOf={eventKey} rowHeight={20}>
            {(event) => <RawRow {...row(event)} search={search} onToggle={toggle} onJump={onJump} />}
          </VirtualList>
        ) : (
          <VirtualList key="steps" {...list} label="Transcript" items={steps} keyOf={stepKey} rowHeight={28}>
            {({ event, result }) => (
              <StepRow
                {...row(event)}
                result={result}
                waitsFor={waiting.get(event.id)}
                verbatim={command}
                withoutResult={hasLater ? undefined : missing}
                onToggle={toggle}
              />
            )}
          </VirtualList>
        );
      }}
    </Loaded>
  );
}

function Nothing({ search, live, command }: { search: string; live: boolean; command: boolean }) {
  if (search)
    return (
      <Empty icon={SearchX} title="No matches">
        Nothing in this run contains “{search}”.
      </Empty>
    );
  if (live)
    return (
      <Empty icon={Hourglass} title="Waiting for output">
        The {command ? "command" : "agent"}'s first line will appear here.
      </Empty>
    );
  return (
    <Empty icon={ScrollText} title="No output">
      {command ? "The command printed nothing." : "The run ended before the agent said anything."}
    </Empty>
  );
}
