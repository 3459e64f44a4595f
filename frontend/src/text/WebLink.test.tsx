import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";
import { TextWithLinks, WebLink } from "./WebLink";

test.each(["javascript:alert(1)", "file:///etc/hosts", "mailto:a@example.com", ""])("%j is no link", (href) => {
  expect(renderToStaticMarkup(<WebLink href={href}>lint</WebLink>)).toBe("<span>lint</span>");
});

test("an address in a sentence is a link without its full stop, and the rest stays text", () => {
  const html = renderToStaticMarkup(<TextWithLinks text="Open <b> at https://example.com/a...b?x=1. Then go on." />);
  expect(html).toContain('href="https://example.com/a...b?x=1"');
  expect(html.replace(/<\/?a[^>]*>/g, "")).toBe("Open &lt;b&gt; at https://example.com/a...b?x=1. Then go on.");
});

test("Markdown from GitHub links only to the web", () => {
  const html = renderToStaticMarkup(<Markdown fromGitHub text="[a](mailto:a@example.com) [b](https://example.com)" />);
  expect(html.match(/href="[^"]*"/g)).toEqual(['href="https://example.com"']);
});
