import type { Place } from "../tabs/place";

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

export function placeOf(path: string, line: Line): Place {
  // A cut must not leave half of a character.
  return { path, line: line.number, quote: line.text.slice(0, longestQuote).replace(/\p{Cs}$/u, "") };
}

/** The index of a place's line: of those with its text, the nearest to its number. It is -1 if there is none. */
export function findLine(lines: Line[], { path, line: number, quote }: Place) {
  let [found, least] = [-1, Number.POSITIVE_INFINITY];
  for (const [index, line] of lines.entries()) {
    // A command may name a line by its number alone. Then, as for any tie, the line that is there now is meant.
    const distance = Math.abs(line.number - number) + (line.sign === "-" ? 0.5 : 0);
    const fits = quote.trim() ? placeOf(path, line).quote === quote : line.number === number;
    if (fits && distance < least) [found, least] = [index, distance];
  }
  return found;
}
