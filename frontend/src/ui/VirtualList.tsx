import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { Button } from "./Button";

interface Props<T> {
  label: string;
  items: readonly T[];
  /** Define it outside the component: a new function lays every row out again. */
  keyOf(item: T): string | number;
  /** A guess in pixels; rows are measured once they are drawn. */
  rowHeight: number;
  padding?: number;
  /** Starts at the end and stays there as rows arrive, unless the reader has scrolled up. Rows may be prepended. */
  follow?: boolean;
  /** The key of a row to start at, which is marked. */
  current?: string | number;
  /** Where in the view that row is. By default it is in the middle. */
  alignCurrent?: "start" | "center";
  /** Given while the last row is not the latest, to fetch those that are. */
  onLatest?(): void;
  onFollowChange?(following: boolean): void;
  onStartReached?(): void;
  onEndReached?(): void;
  children(item: T): ReactNode;
}

/** More is asked for this many rows before either end, so that it is there in time. */
const lookAhead = 20;

const focusable = "a[href], button:enabled";

function moveFocusByArrow(event: KeyboardEvent) {
  const row = (event.target as Element).closest("li[data-index]");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  const target = (event.target as Element).matches(focusable) && next?.querySelector<HTMLElement>(focusable);
  if (!target) return;
  event.preventDefault();
  target.focus();
}

/** Fills a flex column, and draws only the rows in view. */
export function VirtualList<T>(props: Props<T>) {
  const { label, items, keyOf, rowHeight, padding = 0, follow = false, onStartReached, onEndReached, children } = props;
  const { current, alignCurrent = "center", onLatest, onFollowChange } = props;
  const scroller = useRef<HTMLElement>(null);
  const lastTop = useRef(0);
  const [startIndex] = useState(() => (current ? items.findIndex((item) => keyOf(item) === current) : -1));
  const [atEnd, setAtEnd] = useState(startIndex < 0);
  const following = follow && atEnd && !onLatest;
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(items[index] as T), [items, keyOf]),
    estimateSize: () => rowHeight,
    overscan: 4,
    paddingStart: padding,
    paddingEnd: padding,
    anchorTo: follow ? "end" : "start",
    initialOffset: () => Math.max(0, following ? items.length : startIndex) * rowHeight,
  });
  const rows = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();
  const viewHeight = virtualizer.scrollRect?.height ?? 0;

  useLayoutEffect(() => {
    if (startIndex >= 0) virtualizer.scrollToIndex(startIndex, { align: alignCurrent });
  }, [startIndex, alignCurrent, virtualizer]);
  useLayoutEffect(() => {
    if (!following || !scroller.current || items.length === 0) return;
    scroller.current.scrollTo({ top: height + viewHeight });
    lastTop.current = scroller.current.scrollTop;
  }, [following, items, height, viewHeight]);
  useEffect(() => onFollowChange?.(following), [following, onFollowChange]);

  // Each is the length of the list while that end is near, so a page that leaves it near asks again.
  const nearStart = (rows[0]?.index ?? lookAhead) < lookAhead && items.length;
  const nearEnd = (rows.at(-1)?.index ?? -Infinity) >= items.length - lookAhead && items.length;
  useEffect(() => {
    if (nearStart) onStartReached?.();
  }, [nearStart, onStartReached]);
  useEffect(() => {
    if (nearEnd) onEndReached?.();
  }, [nearEnd, onEndReached]);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <section
        ref={scroller}
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto -outline-offset-2 [overflow-anchor:none]"
        onKeyDown={moveFocusByArrow}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          // Rows that grow also leave the end behind, so only a move upwards counts as leaving it.
          if (scrollHeight - scrollTop - clientHeight < 4) setAtEnd(!onLatest);
          else if (scrollTop < lastTop.current) setAtEnd(false);
          lastTop.current = scrollTop;
        }}
      >
        <ul className="relative" style={{ height }}>
          {rows.map(({ index, key, start }) => (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              aria-current={key === current || undefined}
              className="absolute inset-x-0 aria-[current]:bg-accent/6"
              style={{ top: start }}
            >
              {children(items[index] as T)}
            </li>
          ))}
        </ul>
      </section>
      {follow && !following && (
        <Button
          icon={ArrowDown}
          className="absolute right-5 bottom-4 shadow-md"
          onClick={onLatest ?? (() => setAtEnd(true))}
        >
          Latest
        </Button>
      )}
    </div>
  );
}
