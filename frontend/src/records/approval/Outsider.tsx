import type { Approval } from "@/api/records";
import { exact } from "@/text/exact";
import { plain } from "@/text/plain";
import { WebLink } from "@/text/WebLink";
import { detailsOf } from "./kinds";

/** Words from GitHub, whole and as they were typed, since Markdown can hide from the person what an agent would read. */
export function Outsider({ approval }: { approval: Approval }) {
  const { url = "", issue, comments = [] } = detailsOf(approval);
  const texts = issue
    ? [`${issue.title}\n\n${issue.body}`]
    : comments.map(({ comment: { path, line, quote = "", body } }) =>
        path ? `${path}:${line}\n${quote}\n\n${body}` : `${body}`,
      );
  // The rest of the body repeats those texts.
  const [why = ""] = approval.body.split("\n\n");
  return (
    <>
      <p className="wrap-anywhere">{plain(why)}</p>
      {texts.map((text, index) => (
        <blockquote
          // biome-ignore lint/suspicious/noArrayIndexKey: the texts have no ids, and may repeat
          key={index}
          className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-page px-2.5 py-2"
        >
          {exact(text.replaceAll("\r\n", "\n").trim())}
        </blockquote>
      ))}
      <p>
        <WebLink href={url}>See it on GitHub</WebLink>
      </p>
    </>
  );
}
