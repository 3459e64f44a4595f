import { plain } from "@/text/plain";

/** The end of what a program printed. */
export function Printed({ label, text }: { label: string; text: string }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      // A reversed column opens scrolled to its end, where the error is.
      className="flex max-h-28 flex-col-reverse overflow-y-auto rounded-md border bg-page"
    >
      <pre className="wrap-anywhere whitespace-pre-wrap px-2.5 py-2 text-sm">{plain(text).trimEnd()}</pre>
    </section>
  );
}
