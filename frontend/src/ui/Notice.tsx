import clsx from "clsx";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const tones = {
  info: { Icon: Info, box: "bg-panel", icon: "text-muted" },
  warn: { Icon: TriangleAlert, box: "border-warn/30 bg-warn/8", icon: "text-warn" },
  bad: { Icon: CircleAlert, box: "border-bad/30 bg-bad/8", icon: "text-bad" },
};

export function Notice({ tone, children }: { tone: keyof typeof tones; children: ReactNode }) {
  const { Icon, box, icon } = tones[tone];
  return (
    <div role={tone === "bad" ? "alert" : "status"} className={clsx("flex gap-2 rounded-md border px-3 py-2", box)}>
      <Icon aria-hidden className={clsx("mt-0.5 size-4 shrink-0", icon)} />
      <div className="wrap-anywhere max-h-40 min-w-0 flex-1 overflow-y-auto whitespace-pre-line">{children}</div>
    </div>
  );
}
