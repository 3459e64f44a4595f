import { ChevronLeft, ChevronRight } from "lucide-react";
import { Link } from "wouter";

/** A way back, for a Screen's lead. A narrow screen shows only the last, as an arrow. */
export function Crumb({ href, children }: { href: string; children: string }) {
  return (
    <>
      <Link
        href={href}
        className="shrink-0 rounded text-muted hover:text-ink max-md:-mr-2 max-md:has-[~a]:hidden max-md:-ml-3.5 max-md:p-3 md:pointer-coarse:py-3"
      >
        <ChevronLeft aria-hidden className="size-5 md:hidden" />
        <span className="max-md:sr-only">{children}</span>
      </Link>
      <ChevronRight aria-hidden className="-mx-1 size-3.5 shrink-0 text-muted max-md:hidden" />
    </>
  );
}
