import type { ReactNode } from "react";
import { ExternalLink, webOnly } from "./Markdown";
import { plain } from "./plain";

const underlined = "text-accent underline underline-offset-2";

/** A link to an address that nobody vouches for. Unless that is http or https, it is only text. */
export function WebLink(props: { href: string; className?: string; children: ReactNode }) {
  const { href, className = underlined, children } = props;
  return (
    <ExternalLink href={webOnly(href)} className={className}>
      {children}
    </ExternalLink>
  );
}

/** Plain text in which the web addresses are links. */
export function TextWithLinks({ text }: { text: string }) {
  return [...plain(text).matchAll(/(https?:\/\/\S*[^\s.,;:)"'])|\S+|\s+/g)].map(({ 0: word, 1: address, index }) =>
    address ? (
      <WebLink key={index} href={address}>
        {address}
      </WebLink>
    ) : (
      word
    ),
  );
}
