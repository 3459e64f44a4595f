import { useMemo } from "react";
import { useCompany } from "@/records/company/current";
import { Markdown } from "@/text/Markdown";
import { markdownParts } from "@/text/markdownParts";

/** A whole page of markdown, in a scrolling column that is comfortable to read. */
export function Prose({ label, text }: { label: string; text: string }) {
  const { keyPrefix } = useCompany();
  const parts = useMemo(() => markdownParts(text), [text]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label={label} tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto px-6 py-5">
      <div className="mx-auto flex max-w-3xl flex-col gap-2">
        {text.trim() === "" && <p className="text-muted">Nothing is written here yet.</p>}
        {parts.map((part, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a part is known only by its place
          <Markdown key={index} text={part} keyPrefix={keyPrefix} />
        ))}
      </div>
    </section>
  );
}
