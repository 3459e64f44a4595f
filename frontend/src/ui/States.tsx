import { CircleAlert, LoaderCircle, type LucideIcon, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { useLate } from "@/state/useLate";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1 p-8 text-center">
      <Icon aria-hidden className="mb-2 size-7 text-muted" strokeWidth={1.5} />
      <h2 className="font-medium text-lg">{title}</h2>
      <div className="wrap-anywhere text-muted">{children}</div>
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

/** Appears late, so that a quick answer shows no flash. */
export function Loading() {
  const late = useLate(true, 300);
  return (
    <div role="status" className="m-auto p-8 text-muted">
      {late && <LoaderCircle aria-hidden className="size-5 motion-safe:animate-spin" />}
      <span className="sr-only">Loading</span>
    </div>
  );
}

/** The API names a missing record by its id, which tells a person nothing. */
const gone = /^There is no [\w ]+ "[\da-f-]{36}"\.$/;

export function Failure({ title, error, action }: { title: string; error: Error; action?: ReactNode }) {
  return (
    <div role="alert" className="m-auto">
      <Empty icon={CircleAlert} title={title} action={action}>
        {gone.test(error.message) ? "It has been removed, or the link is wrong." : error.message}
      </Empty>
    </div>
  );
}

export function Stale({ children }: { children: ReactNode }) {
  return (
    <div role="status" className="flex shrink-0 items-center gap-2 border-b bg-warn/10 px-4 py-1.5 text-sm">
      <RefreshCw aria-hidden className="size-3.5 shrink-0 text-warn" />
      {children}
    </div>
  );
}
