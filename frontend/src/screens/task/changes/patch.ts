import type { Place } from "@/records/review/unsentComments";

export interface Line {
  sign: "+" | "-" | " ";
  text: string;
  /** Its number after the change, or before it if it was deleted. */
  number: number;
  /** The head of the hunk that it opens. */
  hunk?: string;
  /** The file ends here, without a line feed. */
  unended?: boolean;
}

/** The lines of the hunks of a unified diff. */
export function parsePatch(patch: string) {
  const lines: Line[] = [];
  let [old, now] = [0, 0];
  let hunk: string | undefined;
  for (const raw of patch.split("\n").slice(0, -1)) {
    const head = /^@@ -(\d+)\S* \+(\d+)/.exec(raw);
    const last = lines.at(-1);
    if (head) [old, now, hunk] = [Number(head[1]), Number(head[2]), raw];
    else if (raw[0] === "\\" && last) last.unended = true;
    else {
      const sign = raw[0] === "+" || raw[0] === "-" ? raw[0] : " ";
      const text = raw.slice(1).replace(/\r$/, "");
      lines.push({ sign, text, hunk, number: sign === "-" ? old : now });
      if (sign !== "+") old++;
      if (sign !== "-") now++;
      hunk = undefined;
    }
  }
  return lines;
}

const longestQuote = 500;

// A cut must not leave half of a character.
const quoteOf = ({ text }: Line) => text.slice(0, longestQuote).replace(/\p{Cs}$/u, "");

const mostLinesQuoted = 20;

/** The place of some lines in a row. Deleted ones count only if it has no others, since they have the numbers of before. */
export function placeOf(path: string, ...lines: Line[]): Place {
  const kept = lines.filter(({ sign }) => sign !== "-");
  const counted = kept.length > 0 ? kept : lines;
  const [line, endLine] = [counted[0]?.number ?? 0, counted.at(-1)?.number ?? 0];
  const quote = counted.slice(0, mostLinesQuoted).map(quoteOf).join("\n");
  return { path, line, endLine: endLine > line ? endLine : 0, quote };
}

/** The index of a place's first line: of those with its text, the nearest to its number. It is -1 if there is none. */
export function findLine(lines: Line[], { line: number, quote }: Place) {
  const [text = ""] = quote.split("\n");
  let [found, least] = [-1, Number.POSITIVE_INFINITY];
  for (const [index, line] of lines.entries()) {
    // A command may name a line by its number alone. Then, as for any tie, the line that is there now is meant.
    const distance = Math.abs(line.number - number) + (line.sign === "-" ? 0.5 : 0);
    const fits = text.trim() ? quoteOf(line) === text : line.number === number;
    if (fits && distance < least) [found, least] = [index, distance];
  }
  return found;
}

/** The index of the last line of a place whose first has been found. */
export function findEnd(lines: Line[], first: number, { line, endLine }: Place) {
  const start = lines[first];
  if (!start || !endLine) return first;
  const sameSide = ({ sign }: Line) => (sign === "-") === (start.sign === "-");
  return lines.findLastIndex((other) => sameSide(other) && other.number <= start.number + endLine - line);
}
