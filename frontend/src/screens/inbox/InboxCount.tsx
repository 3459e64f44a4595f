import { useInbox } from "./useInbox";

export function InboxCount() {
  const { count } = useInbox();
  if (!count) return null;
  return (
    <span className="min-w-4.5 rounded-full bg-action px-1.5 text-center font-medium text-on-action text-sm tabular-nums">
      {count}
    </span>
  );
}
