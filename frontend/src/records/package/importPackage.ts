import { answer, api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { counted } from "@/text/format";

export type Import = Schemas["Import"];
type Arrived = Schemas["Arrived"];

export const importPackage = (body: Import) => answer(api.POST("/imports", { body }));

/** Groups items by kind, with the kinds in the order of their first item. */
export function byKind(items: Arrived[]) {
  const kinds = [...new Set(items.map(({ kind }) => kind))];
  return kinds.map((kind) => ({ kind, items: items.filter((item) => item.kind === kind) }));
}

/** Such as "Added 5 agents, 1 team. Nothing has started." */
export function outcomeOf({ items }: Schemas["Imported"]) {
  const sentence = (verb: string, ...actions: Arrived["action"][]) => {
    const kinds = byKind(items.filter(({ action }) => actions.includes(action)));
    return kinds.length > 0
      ? `${verb} ${kinds.map(({ kind, items }) => counted(items.length, kind)).join(", ")}. `
      : "";
  };
  return `${sentence("Added", "add", "rename")}${sentence("Replaced", "replace")}${sentence("Skipped", "skip")}Nothing has started.`;
}
