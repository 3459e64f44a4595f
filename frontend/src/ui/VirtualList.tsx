import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";

interface Props<T> {
  label: string;
  items: readonly T[];
  keyOf(item: T): string | number;
  /** A guess in pixels; rows are measured once they are drawn. */
  rowHeight: number;
  padding?: number;
  /** Starts at the end and stays there as rows arrive, unless the reader has scrolled up. */
  follow?: boolean;
  onEndReached?(): void;
  children(item: T): ReactNode;
}

/** Fills a flex column, and draws only the rows in view. */
export function VirtualList<T>(props: Props<T>) {
  const { label, items, keyOf, rowHeight, padding = 0, follow = false, onEndReached, children } = props;
  const scroller = useRef<HTMLElement>(null);
  const position = useRef({ atEnd: true, top: 0 });
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
    paddingStart: padding,
    paddingEnd: padding,
  });
  const rows = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();

  useLayoutEffect(() => {
    if (follow && position.current.atEnd) scroller.current?.scrollTo({ top: height });
  }, [follow, height]);

  const endInView = rows.at(-1)?.index === items.length - 1;
  useEffect(() => {
    if (endInView) onEndReached?.();
  }, [endInView, onEndReached]);

  return (
    <section
      ref={scroller}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        // Rows that grow also leave the end behind, so only a move upwards counts as leaving it.
        const { atEnd, top } = position.current;
        const nearEnd = scrollHeight - scrollTop - clientHeight < 24;
        position.current = { atEnd: nearEnd || (atEnd && scrollTop >= top), top: scrollTop };
      }}
    >
      <ul className="relative" style={{ height }}>
        {rows.map(({ index, start }) => {
          const item = items[index] as T;
          return (
            <li
              key={keyOf(item)}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              className="absolute inset-x-0"
              style={{ top: start }}
            >
              {children(item)}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
