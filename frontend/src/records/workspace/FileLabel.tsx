import type { Schemas } from "@/api/records";
import { visible } from "@/text/exact";

export function LineCounts({ added, deleted }: { added: number; deleted: number }) {
  return (
    <span className="shrink-0 space-x-1.5 text-sm tabular-nums">
      {added > 0 && <span className="text-good">+{added.toLocaleString("en")}</span>}{" "}
      {deleted > 0 && <span className="text-bad">−{deleted.toLocaleString("en")}</span>}
    </span>
  );
}

/** A changed file, in a flex row. */
export function FileLabel({ file, note }: { file: Schemas["FileChange"]; note?: string }) {
  const name = visible(file.from ? `${file.from} → ${file.path}` : file.path);
  const notes = [note, file.submodule && "submodule", file.binary && "binary"].filter(Boolean);
  return (
    <>
      <span className="wrap-anywhere min-w-0 flex-1 font-mono text-sm">{name}</span>{" "}
      <span className="shrink-0 text-muted text-sm">{notes.join(" · ")}</span> <LineCounts {...file} />
    </>
  );
}
