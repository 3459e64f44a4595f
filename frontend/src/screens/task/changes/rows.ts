import type { Schemas } from "@/api/records";
import type { Place, UnsentComment } from "@/records/review/unsentComments";
import { findEnd, findLine, type Line } from "./patch";

export type File = Schemas["FileChange"];

/** A comment, one that has yet to be sent, or the place of one that is being written. */
export type Remark = Schemas["Comment"] | UnsentComment | Place;

/** What is known of an open file's patch. */
export interface Opened {
  lines?: Line[];
  tooLarge?: boolean;
  failure?: Error | null;
}

/** A file's head, or one of its lines. The head has the remarks that no line shows. */
export interface Row {
  key: string;
  file: File;
  line?: Line;
  /** It is one of the lines that a remark is about. */
  marked?: boolean;
  opened?: Opened;
  remarks?: Remark[];
}

const [mostOpenFiles, mostOpenLines] = [20, 2000];

/** The files that are open at first. Each costs a request, so a large diff starts as a list. */
export function openAtFirst(files: File[]) {
  const open = new Set<string>();
  let room = mostOpenLines;
  for (const { path, added, deleted } of files.slice(0, mostOpenFiles)) {
    if (added + deleted === 0 || added + deleted > room) continue;
    room -= added + deleted;
    open.add(path);
  }
  return open;
}

export function rowsOf(files: File[], patches: Map<string, Opened>, remarks: Remark[]) {
  return files.flatMap((file) => {
    const opened = patches.get(file.path);
    const lines = opened?.lines ?? [];
    const rows: Row[] = [{ key: file.path, file, opened }];
    for (const [index, line] of lines.entries()) rows.push({ key: `${file.path}\0${index}`, file, line, opened });
    for (const remark of remarks) {
      if (remark.path !== file.path && remark.path !== file.from) continue;
      const first = findLine(lines, remark);
      const about = rows.slice(first + 1, findEnd(lines, first, remark) + 2);
      for (const row of about) row.marked = true;
      const row = about.at(-1);
      if (row) row.remarks = [...(row.remarks ?? []), remark];
    }
    return rows;
  });
}
