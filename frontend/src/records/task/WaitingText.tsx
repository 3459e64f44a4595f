import { Link } from "wouter";
import type { Schemas, Task } from "@/api/records";
import { waitingText } from "./taskNote";

const connectors = { href: "/connectors", label: "See the agent CLIs" };

const remedies: Partial<Record<Schemas["Waiting"]["for"], { href: string; label: string }>> = {
  budget: { href: "/costs", label: "See the budgets" },
  target: { href: "/inbox", label: "Open the inbox" },
  provider: connectors,
  sign_in: connectors,
  quota: connectors,
};

/** What a task waits for. The tasks that it names, such as the one whose run holds the folder, are links. */
export function WaitingText({ task: { waiting, key } }: { task: Task }) {
  if (!waiting) return null;
  const remedy = remedies[waiting.for];
  const prefix = key.slice(0, key.lastIndexOf("-") + 1);
  const words = [...waitingText({ waiting }).matchAll(/[^\s,.]+|[\s,.]+/g)].map(({ 0: word, index }) =>
    word.startsWith(prefix) && /^\d+$/.test(word.slice(prefix.length)) ? (
      <Link key={index} href={`/tasks/${word}`} className="text-accent underline underline-offset-2">
        {word}
      </Link>
    ) : (
      word
    ),
  );
  return (
    <>
      {words}
      {remedy && (
        <Link href={remedy.href} className="ml-2 text-accent underline underline-offset-2">
          {remedy.label}
        </Link>
      )}
    </>
  );
}
