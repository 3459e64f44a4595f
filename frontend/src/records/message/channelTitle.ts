import type { Channel } from "@/api/records";

export const isDirect = ({ members }: Channel) => members.length > 0;

export const isMine = ({ members }: Channel) => members.includes("user");

/** Such as "#general". A direct conversation with the person is named after the agent in it. */
export function titleOf(channel: Channel) {
  if (!isDirect(channel)) return `#${channel.name}`;
  return isMine(channel) ? channel.name.replace(/ and you$/, "") : channel.name;
}
