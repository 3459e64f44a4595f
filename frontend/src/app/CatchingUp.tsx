import { LoaderCircle } from "lucide-react";
import { useEffect } from "react";
import { catchingUp } from "@/live/catchUp";
import { stream } from "@/live/connection";
import { useValue } from "@/state/value";
import { catchUpOnWaking } from "./wake";

/** Veils what the page showed before a sleep, until it has been read again. It moves nothing, and takes no tap. */
export function CatchingUp() {
  useEffect(catchUpOnWaking, []);
  const behind = useValue(catchingUp);
  // Then a banner says so.
  const away = useValue(stream.status) === "away";
  if (!behind || away) return null;
  return (
    <div className="in-view pointer-events-none z-30 flex items-start justify-center bg-page/50 pt-[calc(var(--safe-top)+4rem)]">
      <p
        role="status"
        className="flex items-center gap-2 rounded-full border border-edge bg-raised px-3 py-1.5 shadow-md"
      >
        <LoaderCircle aria-hidden className="size-3.5 text-accent motion-safe:animate-spin" />
        Catching up…
      </p>
    </div>
  );
}
