import type { ReactNode } from "react";
import type { Schemas } from "@/api/records";
import { counted } from "@/text/format";
import { plain } from "@/text/plain";
import { byKind } from "./importPackage";

const pastTense = { skip: "skipped", rename: "renamed", replace: "replaced" } as const;

/** What an import would do: a line for each kind, which opens to its records. */
export function Preview({ preview, outdated }: { preview: Schemas["Imported"]; outdated: boolean }) {
  const { company, description, credit, items, variables, warnings } = preview;
  const isNew = company.action === "add" || company.action === "rename";
  return (
    <section aria-label="Preview" aria-busy={outdated} className="wrap-anywhere flex flex-col gap-2">
      <div>
        <h3 className="font-medium">
          Into {isNew ? "the new company" : "your company"} {company.as || company.name}
          {outdated && <span className="ml-2 font-normal text-muted text-sm">Not yet for your last choice…</span>}
        </h3>
        <p className="line-clamp-3 text-muted">{plain(description)}</p>
        <p className="line-clamp-2 text-muted text-sm">{plain(credit)}</p>
      </div>
      <div className="divide-y rounded-md border">
        {items.length === 0 && <p className="px-3 py-1.5 text-muted">The package has only its company.</p>}
        {byKind(items).map(({ kind, items }) => (
          <Fold key={kind} title={counted(items.length, kind)} note={collisionsOf(items)}>
            {items.map(({ name, action, as, detail }, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two parts can have one name, and none has an id yet
              <li key={at} className="flex justify-between gap-3">
                <span>{plain(as ? `${name} → ${as}` : name)}</span>
                <span className="max-w-1/2 shrink-0 text-right text-muted">
                  {[action !== "add" && pastTense[action], detail].filter(Boolean).join(", ")}
                </span>
              </li>
            ))}
          </Fold>
        ))}
        {variables.length > 0 && (
          <Fold
            title={`Asks for ${counted(variables.length, "variable")}`}
            note="to give under Settings → Secrets"
            open
          >
            {variables.map(({ name, required, agents }) => (
              <li key={name} className="line-clamp-2 text-muted">
                <code className="text-ink">{plain(name)}</code> is {required ? "required" : "optional"} for{" "}
                {agents.join(", ") || "the company"}
              </li>
            ))}
          </Fold>
        )}
        {warnings.length > 0 && (
          <Fold title={counted(warnings.length, "note")} open={warnings.length <= 3}>
            {[...new Set(warnings)].map((warning) => (
              <li key={warning}>{plain(warning)}</li>
            ))}
          </Fold>
        )}
      </div>
      <p className="text-muted text-sm">Nothing starts by itself: tasks go to the backlog, and routines are paused.</p>
    </section>
  );
}

function collisionsOf(items: Schemas["Arrived"][]) {
  return Object.entries(pastTense)
    .map(([action, done]) => ({ done, count: items.filter((item) => item.action === action).length }))
    .flatMap(({ done, count }) => (count > 0 ? `${count} ${done}` : []))
    .join(", ");
}

function Fold({ title, note, open, children }: { title: string; note?: string; open?: boolean; children: ReactNode }) {
  return (
    <details open={open}>
      <summary className="cursor-pointer px-3 py-1 hover:bg-hover">
        {title} <span className="float-right text-warn">{note}</span>
      </summary>
      <ul className="flex flex-col gap-1 px-3 pt-1 pb-2 text-sm">{children}</ul>
    </details>
  );
}
