import type { Place } from "@/records/review/unsentComments";
import { useValue, Value } from "@/state/value";
import { moveDraft } from "@/ui/useDraft";
import { findLine, type Line, placeOf } from "./patch";

/** By task, the places at which a comment is being written. They stay while another screen shows. */
const writing = new Value<Record<string, Place[]>>({});

/** Only the box that was just asked for takes the focus, not one that scrolls back into view. */
let asked: { key: string; opener?: HTMLElement } | undefined;

export const draftKey = (taskId: string, { path, line, endLine, quote }: Place) =>
  JSON.stringify([taskId, path, line, endLine, quote]);

export const useWriting = (taskId: string) => useValue(writing)[taskId];

export function endWriting(taskId: string, place: Place) {
  const others = writing.get()[taskId]?.filter((other) => draftKey(taskId, other) !== draftKey(taskId, place));
  writing.set({ ...writing.get(), [taskId]: others ?? [] });
}

export function beginWriting(taskId: string, place: Place, opener?: HTMLElement) {
  endWriting(taskId, place);
  asked = { key: draftKey(taskId, place), opener };
  writing.set({ ...writing.get(), [taskId]: [...(writing.get()[taskId] ?? []), place] });
}

/** Makes the comment that was last begun in a file reach to another of its lines. Without one, it begins one there. */
export function extendWriting(taskId: string, path: string, lines: Line[], line: Line, opener: HTMLElement) {
  const begun = writing.get()[taskId]?.findLast((place) => place.path === path);
  const [from, to] = [begun ? findLine(lines, begun) : -1, lines.indexOf(line)];
  if (!begun || from < 0) return beginWriting(taskId, placeOf(path, line), opener);
  const range = placeOf(path, ...lines.slice(Math.min(from, to), Math.max(from, to) + 1));
  moveDraft(draftKey(taskId, begun), draftKey(taskId, range));
  endWriting(taskId, begun);
  beginWriting(taskId, range, opener);
}

/** Says once that the box with a key is to take the focus, and where that returns to. */
export function takeRequest(key: string) {
  const request = asked?.key === key ? asked : undefined;
  if (request) asked = undefined;
  return request;
}
