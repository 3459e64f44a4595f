import type { ReactNode } from "react";
import { Link } from "wouter";
import { useCompany } from "@/records/company/current";
import { useSeveralCompanies } from "@/records/company/InCompany";
import { RelativeTime } from "@/ui/RelativeTime";

interface Props {
  title: string;
  href: string;
  at: string;
  /** Who or what it is from. */
  aside?: ReactNode;
  children: ReactNode;
}

/** The frame of one item of the inbox. Its title is never cut: a question is often all title, and the end of a host's name says whose it is. */
export function Card({ title, href, at, aside, children }: Props) {
  const company = useCompany();
  return (
    <div className="mx-auto max-w-4xl px-4 py-1.5 max-md:px-3">
      <article
        aria-label={title}
        className="overflow-hidden rounded-lg border *:last:border-b-0 has-focus-visible:border-accent"
      >
        <div className="flex min-h-10 items-center gap-x-3 border-b px-4 py-2 max-md:flex-wrap">
          <h2 className="wrap-anywhere min-w-0 flex-1 font-medium max-md:basis-full">
            <Link
              href={href}
              className="hover:underline pointer-coarse:-my-2.75 pointer-coarse:block pointer-coarse:py-2.75"
            >
              {title}
            </Link>
          </h2>
          <div className="flex min-w-0 items-center gap-x-3 text-muted max-md:flex-wrap max-md:text-sm md:max-w-1/2">
            {aside}
            {useSeveralCompanies() && <span className="truncate">{company.name}</span>}
            <RelativeTime at={at} className="shrink-0 text-sm" />
          </div>
        </div>
        {children}
      </article>
    </div>
  );
}

/** What is wrong in a line, with the ways out below it. */
export function Remedy({ actions, children }: { actions?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-3 border-b bg-panel px-4 py-3">
      <div className="wrap-anywhere flex gap-x-3 gap-y-1 max-md:flex-col md:items-start">{children}</div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** A long text inside a card, which scrolls by itself. */
export function Reading({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label={label} tabIndex={0} className="relative max-h-64 overflow-y-auto px-4 py-3 -outline-offset-2">
      {children}
    </section>
  );
}
