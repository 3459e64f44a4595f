/** Half of the longest text that Markdown parses. */
const partLength = 10_000;

/** Cuts long markdown into parts that can be parsed separately: where a block begins, and never inside fenced code. */
export function markdownParts(text: string) {
  const parts: string[] = [];
  let [part, fence, previous] = ["", "", ""];
  for (const line of text.split("\n")) {
    const begins = (previous.trim() === "" && /^\S/.test(line)) || line.startsWith("- ");
    if (!fence && begins && part.length > partLength) {
      parts.push(part);
      part = "";
    }
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (mark?.startsWith(fence)) fence = fence ? "" : mark;
    part += `${line}\n`;
    previous = line;
  }
  return [...parts, part];
}
