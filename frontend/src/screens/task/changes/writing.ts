import type { Place } from "@/records/review/unsentComments";
import { readDraft, writeDraft } from "@/ui/draftStore";
import { moveDraft, useStoredDraft } from "@/ui/useDraft";
import { findLine, type Line, placeOf } from "./patch";

/** The places at which a comment on a task is being written are a draft too, so their boxes are back after a reload. */
const placesKey = (taskId: string) => `places ${taskId}`;
const placesOf = (taskId: string) => readDraft<Place[]>(placesKey(taskId)) ?? [];

/** Only the box that was just asked for takes the focus, not one that scrolls back into view. */
let asked: { key: string; opener?: HTMLElement } | undefined;

export const draftKey = (taskId: string, { path, line, endLine, quote }: Place) =>
  JSON.stringify([taskId, path, line, endLine, quote]);

export const useWriting = (taskId: string) => useStoredDraft<Place[]>(placesKey(taskId));

export function endWriting(taskId: string, place: Place) {
  const others = placesOf(taskId).filter((other) => draftKey(taskId, other) !== draftKey(taskId, place));
  writeDraft(placesKey(taskId), others.length > 0 ? others : undefined);
}

export function beginWriting(taskId: string, place: Place, opener?: HTMLElement) {
  endWriting(taskId, place);
  asked = { key: draftKey(taskId, place), opener };
  writeDraft(placesKey(taskId), [...placesOf(taskId), place]);
}

/** Makes the comment that was last begun in a file reach to another of its lines. Without one, it begins one there. */
export function extendWriting(taskId: string, path: string, lines: Line[], line: Line, opener: HTMLElement) {
  const begun = placesOf(taskId).findLast((place) => place.path === path);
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
