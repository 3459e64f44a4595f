/** How much of a limit is used. colour is a background class. */
export function Bar({ label, percent, colour }: { label: string; percent: number; colour: string }) {
  const filled = Math.min(percent, 100);
  return (
    <span
      role="progressbar"
      aria-label={label}
      aria-valuenow={filled}
      className="h-1.5 overflow-hidden rounded-full bg-line"
    >
      <span className={`block h-full ${colour}`} style={{ width: `${filled}%` }} />
    </span>
  );
}
