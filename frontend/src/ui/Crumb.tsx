import { ChevronRight } from "lucide-react";
import { Link } from "wouter";

/** A way back, for a Screen's lead. */
export function Crumb({ href, children }: { href: string; children: string }) {
  return (
    <>
      <Link href={href} className="shrink-0 rounded text-muted hover:text-ink">
        {children}
      </Link>
      <ChevronRight aria-hidden className="-mx-1 size-3.5 shrink-0 text-muted" />
    </>
  );
}
