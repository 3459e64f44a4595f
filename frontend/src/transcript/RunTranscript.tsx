import { Hourglass, ScrollText, Search, SearchX, SquareTerminal } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import type { Event, Run } from "@/api/records";
import { useShortcut } from "@/app/shortcut";
import type { Step } from "@/live/steps";
import { Button } from "@/ui/Button";
import { Input } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Empty } from "@/ui/States";
import { VirtualList } from "@/ui/VirtualList";
import { RawRow } from "./RawRow";
import { StepRow } from "./StepRow";
import { useTranscript } from "./useTranscript";

const typingPauseMs = 200;

const eventKey = ({ id }: Event) => id;
const stepKey = ({ event }: Step) => event.id;

/** A run's live transcript under its toolbar, which starts with lead. It fills a flex column. */
export function RunTranscript({ run, lead }: { run: Run; lead?: ReactNode }) {
  const [raw, setRaw] = useState(false);
  const [typed, setTyped] = useState("");
  const [search, setSearch] = useState("");
  const searchBox = useRef<HTMLInputElement>(null);
  useShortcut("/", () => searchBox.current?.focus());
  useEffect(() => {
    const timer = setTimeout(setSearch, typingPauseMs, typed.trim());
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-2 border-b px-4">
        <div className="flex min-w-0 flex-1 items-center gap-2">{lead}</div>
        <div className="relative w-1/3 max-w-56">
          <Search aria-hidden className="pointer-events-none absolute top-1.75 left-2 size-3.5 text-muted" />
          <Input
            ref={searchBox}
            type="search"
            aria-label="Search the transcript"
            aria-keyshortcuts="/"
            placeholder="Search"
            maxLength={200}
            className="h-7! pl-7"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </div>
        <Button
          icon={SquareTerminal}
          aria-pressed={raw}
          className="aria-pressed:border-accent aria-pressed:text-accent"
          onClick={() => setRaw(!raw)}
        >
          Raw
        </Button>
      </div>
      <Rows key={`${run.id} ${search}`} run={run} search={search} raw={raw} />
    </>
  );
}

function Rows({ run, search, raw }: { run: Run; search: string; raw: boolean }) {
  const { lines, error = null, loadEarlier } = useTranscript(run.id, search);
  // Kept here, since a row that scrolls out of view is unmounted.
  const [unfolded, setUnfolded] = useState<readonly number[]>([]);
  const toggle = useCallback(
    (id: number) => setUnfolded((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])),
    [],
  );
  const live = !run.endedAt;
  const asEvents = raw || search !== "";
  const empty = (asEvents ? lines?.events : lines?.steps)?.length === 0;
  useEffect(() => {
    if (empty && lines?.hasEarlier) void loadEarlier();
  }, [empty, lines, loadEarlier]);

  const list = { follow: true, padding: 10, onStartReached: loadEarlier };
  return (
    <Loaded what="the transcript" query={{ data: lines, error: null, failureReason: error }}>
      {({ events, steps }) => {
        if (empty) return <Nothing search={search} live={live} />;
        return asEvents ? (
          <VirtualList
            key="events"
            {...list}
            label={search ? "Matches" : "Raw output"}
            items={events}
            keyOf={eventKey}
            rowHeight={20}
          >
            {(event) => (
              <RawRow event={event} search={search} unfolded={unfolded.includes(event.id)} onToggle={toggle} />
            )}
          </VirtualList>
        ) : (
          <VirtualList key="steps" {...list} label="Transcript" items={steps} keyOf={stepKey} rowHeight={28}>
            {({ event, result }) => (
              <StepRow
                event={event}
                result={result}
                live={live}
                unfolded={unfolded.includes(event.id)}
                onToggle={toggle}
              />
            )}
          </VirtualList>
        );
      }}
    </Loaded>
  );
}

function Nothing({ search, live }: { search: string; live: boolean }) {
  if (search)
    return (
      <Empty icon={SearchX} title="No matches">
        Nothing in this run contains “{search}”.
      </Empty>
    );
  if (live)
    return (
      <Empty icon={Hourglass} title="Waiting for output">
        The agent's first line will appear here.
      </Empty>
    );
  return (
    <Empty icon={ScrollText} title="No output">
      The run ended before the agent said anything.
    </Empty>
  );
}
