import type { Channel } from "@/api/records";

export const isDirect = ({ members }: Channel) => members.length > 0;

export const isMine = ({ members }: Channel) => members.includes("user");

/** A conversation of the person's goes by the name of the agent in it. */
export function titleOf(channel: Channel) {
  if (!isDirect(channel)) return `#${channel.name}`;
  return isMine(channel) ? channel.name.replace(/ and you$/, "") : channel.name;
}
