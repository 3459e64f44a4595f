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

/** The share of a day's width that lies between two bars. */
const gap = 0.25;

/** One day's series, with the first at the bottom. A day is 1 wide, and the highest bar is 1 high. */
function Bar({ day, x, series, highest }: { day: Day; x: number; series: Series[]; highest: number }) {
  const heightOf = ({ of }: Series) => of(day) / highest;
  return series.map((part, index) => (
    <rect
      key={part.label}
      x={x + gap / 2}
      y={1 - sum(series.slice(0, index + 1), heightOf)}
      width={1 - gap}
      height={heightOf(part)}
      className={`fill-current ${part.colour}`}
    />
  ));
}

/** A stacked bar for each day. */
export function DayChart({ days, series, format, describe, empty }: Props) {
  const [pointedDate, setPointedDate] = useState<string>();
  const pointed = days.find(({ date }) => date === pointedDate);
  const highest = Math.max(...days.map((day) => sum(series, ({ of }) => of(day))));
  const inWords = (day: Day) => `${nameOf(day)}: ${describe(day)}`;
  return (
    <div className="relative px-4 py-2 text-muted text-sm">
      <p className="h-5 truncate">{pointed ? inWords(pointed) : highest > 0 && format(highest)}</p>
      {highest === 0 && <p className="pointer-events-none absolute inset-x-0 top-16 text-center">{empty}</p>}
      <svg
        role="img"
        aria-label={days.map(inWords).join("; ")}
        viewBox={`0 0 ${days.length} 1`}
        preserveAspectRatio="none"
        className="h-24 w-full border-y [border-top-style:dashed]"
        onPointerLeave={() => setPointedDate(undefined)}
      >
        {highest > 0 && days.map((day, x) => <Bar key={day.date} day={day} x={x} series={series} highest={highest} />)}
        {days.map(({ date }, x) => (
          <rect
            key={date}
            x={x}
            width={1}
            height={1}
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
