import { useEffect, useState } from "react";
import { formatDuration } from "@/text/format";

/** The time between two moments. Without the second it counts on. */
export function Elapsed({ from, to }: { from: string; to: string | null }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (to) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [to]);
  return <span className="tabular-nums">{formatDuration((to ? Date.parse(to) : now) - Date.parse(from))}</span>;
}
