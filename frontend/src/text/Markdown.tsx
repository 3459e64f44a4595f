import { type ComponentProps, type MouseEvent, memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { bridge } from "@/desktop/bridge";
import { plain } from "./plain";
import { linkTaskKeys } from "./taskKeys";

/** Parsing takes time that grows faster than the text, so a longer one is shown as it is. */
const longestParsed = 20_000;

export function ExternalLink({ href, className, children }: ComponentProps<"a">) {
  if (!href) return <span>{children}</span>;
  const open = (event: MouseEvent) => {
    if (!bridge) return;
    event.preventDefault();
    void bridge.OpenLink(href);
  };
  return (
    <a href={href} className={className} title={href} target="_blank" rel="noreferrer" onClick={open}>
      {children}
    </a>
  );
}

const plugins = [remarkGfm];
const components: Components = {
  a: ExternalLink,
  // Only linkTaskKeys makes this element, since HTML in the text stays text.
  data: ({ children }) => <a href={`#/tasks/${children}`}>{children}</a>,
  input: ({ checked }) => (
    <input type="checkbox" disabled checked={checked} aria-label={checked ? "Done" : "Open"} className="align-middle" />
  ),
  // The screen has the only title.
  h1: "h2",
  // Loading an image would tell its server that the text was read, and could carry data out in its address.
  img: ({ src, alt }) => <ExternalLink href={src}>{alt || "Image"}</ExternalLink>,
};

export const webOnly = (url: string) => (/^https?:\/\//i.test(url) ? url : undefined);

const webOrMail = (url: string) => (/^mailto:/i.test(url) ? url : webOnly(url));

/** The parser's first use takes many times as long as a later one, so it is made while nobody waits. */
export function warmUp() {
  ReactMarkdown({ remarkPlugins: plugins, children: "# A\n\n- Some `code`, **words** and [a link](https://a.b)." });
}

interface Props {
  text: string;
  /** The keys of tasks that start with it lead to their tasks. */
  keyPrefix?: string;
  /** A stranger wrote it, so it has no links to mail addresses either. */
  fromGitHub?: boolean;
}

/** Renders text that nobody vouches for: HTML stays text, nothing is loaded, and its own links lead only to the web. */
export const Markdown = memo(function Markdown({ text, keyPrefix, fromGitHub }: Props) {
  if (text.length > longestParsed) return <div className="wrap-anywhere whitespace-pre-wrap">{plain(text)}</div>;
  return (
    <div className="markdown">
      <ReactMarkdown
        remarkPlugins={plugins}
        rehypePlugins={keyPrefix ? [[linkTaskKeys, keyPrefix]] : []}
        components={components}
        urlTransform={fromGitHub ? webOnly : webOrMail}
      >
        {plain(text)}
      </ReactMarkdown>
    </div>
  );
});
