import type { Schemas } from "@/api/records";

export type Format = NonNullable<Schemas["WebhookFields"]["format"]>;

/** Each service has the addresses for which the form proposes it. The API does the same for a request with no format. */
export const formats: Record<Format, { label: string; addresses?: RegExp }> = {
  ntfy: { label: "ntfy", addresses: /^https?:\/\/ntfy\.[^/]+\/./i },
  slack: { label: "Slack", addresses: /^https:\/\/hooks\.slack(-gov)?\.com\/services\//i },
  discord: {
    label: "Discord",
    addresses: /^https:\/\/(\w+\.)?discord(app)?\.com\/api\/(v\d+\/)?webhooks\/[^/]+\/[^/?]+\/?(\?|$)/i,
  },
  json: { label: "JSON" },
  text: { label: "Plain text" },
};

export const formatNames = Object.keys(formats) as Format[];

export const isService = (format: Format) => formats[format].addresses !== undefined;

export const serviceAt = (address: string) => formatNames.find((name) => formats[name].addresses?.test(address.trim()));
