import type { ReactNode } from "react";

interface Props {
  /** Each column's heading and width class. A column named Actions shows no heading. */
  columns: Record<string, string>;
  /** Plain tr elements. */
  children: ReactNode;
}

/** Dense rows of a list that stays short. */
export function RecordTable({ columns, children }: Props) {
  // On a narrow screen, the style sheet puts each heading before its cells.
  const headings = Object.keys(columns).flatMap((heading, index) =>
    heading === "Actions" ? [] : [[`--heading-${index + 1}`, JSON.stringify(heading)]],
  );
  return (
    <div className="relative overflow-y-auto">
      <table
        style={Object.fromEntries(headings)}
        className="record-table w-full table-fixed whitespace-nowrap text-left [&_:is(td,th)]:truncate md:[&_:is(td,th)]:pl-4"
      >
        <thead className="text-muted text-sm">
          <tr className="h-8 border-b *:font-medium">
            {Object.entries(columns).map(([heading, width]) => (
              <th key={heading} className={width}>
                <span className={heading === "Actions" ? "sr-only" : undefined}>{heading}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="*:border-b *:hover:bg-hover md:*:h-9">{children}</tbody>
      </table>
    </div>
  );
}
