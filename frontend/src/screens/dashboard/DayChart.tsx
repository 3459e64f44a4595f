import { scaleBand, scaleLinear } from "@visx/scale";
import { BarStack } from "@visx/shape";
import { useState } from "react";
import type { Schemas } from "@/api/records";

export type Day = Schemas["Day"];

export interface Series {
  label: string;
  /** A class that sets the text's colour. */
  colour: string;
  of(day: Day): number;
}

export const sum = <T,>(items: T[], of: (item: T) => number) => items.reduce((total, item) => total + of(item), 0);

// A date without a time is read as UTC, so it is written as UTC too.
const dayFormat = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const nameOf = ({ date }: Day) => dayFormat.format(new Date(date));

interface Props {
  days: Day[];
  series: Series[];
  format(value: number): string;
  /** One day in words, for the pointer and for screen readers. */
  describe(day: Day): string;
  empty: string;
}

/** A stacked bar for each day. */
export function DayChart({ days, series, format, describe, empty }: Props) {
  const [pointedDate, setPointedDate] = useState<string>();
  const pointed = days.find(({ date }) => date === pointedDate);
  const highest = Math.max(...days.map((day) => sum(series, ({ of }) => of(day))));
  const x = scaleBand({ domain: days.map(({ date }) => date), range: [0, 100], padding: 0.25 });
  const y = scaleLinear({ domain: [0, highest || 1], range: [100, 0] });
  const inWords = (day: Day) => `${nameOf(day)}: ${describe(day)}`;
  return (
    <div className="relative px-4 py-2 text-muted text-sm">
      <p className="h-5 truncate">{pointed ? inWords(pointed) : highest > 0 && format(highest)}</p>
      {highest === 0 && <p className="pointer-events-none absolute inset-x-0 top-16 text-center">{empty}</p>}
      <svg
        role="img"
        aria-label={days.map(inWords).join("; ")}
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        className="h-24 w-full border-y [border-top-style:dashed]"
        onPointerLeave={() => setPointedDate(undefined)}
      >
        <BarStack
          data={days}
          keys={series.map((_, index) => index)}
          value={(day, index) => series[index]?.of(day) ?? 0}
          x={({ date }) => date}
          xScale={x}
          yScale={y}
          color={(index) => series[index]?.colour ?? ""}
        >
          {(stacks) =>
            stacks.flatMap(({ bars }) =>
              bars.map(({ key, index, color, bar: _, ...box }) => (
                <rect key={`${key} ${index}`} {...box} className={`fill-current ${color}`} />
              )),
            )
          }
        </BarStack>
        {days.map(({ date }) => (
          <rect
            key={date}
            x={(x(date) ?? 0) - (x.step() - x.bandwidth()) / 2}
            width={x.step()}
            height={100}
            className="fill-transparent hover:fill-ink/8"
            onPointerEnter={() => setPointedDate(date)}
          />
        ))}
      </svg>
      <div className="flex justify-between pt-1">
        <span>{days[0] && nameOf(days[0])}</span>
        <span>Today</span>
      </div>
    </div>
  );
}
