import { ArrowLeft, SquareTerminal } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Run } from "@/api/records";
import { Button } from "@/ui/Button";
import { SearchBox } from "@/ui/SearchBox";
import { Rows } from "./Rows";

const typingPauseMs = 200;

/** A run's live transcript under a toolbar. `lead` is shown first in the toolbar. It fills a flex column. */
export function RunTranscript({ run, lead }: { run: Run; lead?: ReactNode }) {
  const [raw, setRaw] = useState(false);
  const [typed, setTyped] = useState("");
  const [search, setSearch] = useState("");
  // Jumping to an event leaves the list of matches, but keeps the search text so that the person can go back.
  // Each jump mounts the rows again.
  const [lastJump, setJump] = useState<{ runId: string; place?: number; left: boolean; count: number }>();
  const jump = lastJump?.runId === run.id ? lastJump : undefined;
  const jumpTo = useCallback(
    (place?: number) =>
      setJump((last) => ({ runId: run.id, place, left: Boolean(place || last?.left), count: (last?.count ?? 0) + 1 })),
    [run.id],
  );
  const shownSearch = jump?.left ? "" : search;
  useEffect(() => {
    const timer = setTimeout(() => {
      setSearch(typed.trim());
      setJump(undefined);
    }, typingPauseMs);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <>
      <div className="flex h-11 shrink-0 pointer-coarse:h-13 items-center gap-2 border-b px-4">
        <div className="flex min-w-0 flex-1 items-center gap-2">{lead}</div>
        {search && !shownSearch && (
          <Button variant="quiet" icon={ArrowLeft} onClick={() => setJump(undefined)}>
            Matches
          </Button>
        )}
        <SearchBox
          aria-label="Search the transcript"
          placeholder="Search"
          maxLength={200}
          className="w-1/3 max-w-56"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button
          icon={SquareTerminal}
          aria-pressed={raw}
          className="aria-pressed:border-accent aria-pressed:text-accent"
          onClick={() => setRaw(!raw)}
        >
          Raw
        </Button>
      </div>
      <Rows
        key={`${run.id} ${jump?.count} ${shownSearch}`}
        run={run}
        search={shownSearch}
        raw={raw}
        place={jump?.place}
        onJump={jumpTo}
      />
    </>
  );
}
