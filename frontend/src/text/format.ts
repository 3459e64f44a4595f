const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

const units = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function formatAgo(at: number, now: number) {
  const seconds = (at - now) / 1000;
  const found = units.find(([, size]) => Math.abs(seconds) >= size);
  return found ? relative.format(Math.trunc(seconds / found[1]), found[0]) : "just now";
}

export function formatCount(count: number) {
  return compact.format(count);
}

/** A cost that is not zero never reads as zero. */
export function formatUsd(usd: number) {
  return usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
}
