import { Clock } from "lucide-react";
import { Link } from "wouter";
import type { Schemas, Task } from "@/api/records";
import { waitingText } from "@/records/task/taskNote";

const remedies: Partial<Record<Schemas["Waiting"]["for"], { href: string; label: string }>> = {
  budget: { href: "/costs", label: "See the budgets" },
  plan: { href: "/inbox", label: "Open the inbox" },
};

/** What a task waits for. The tasks that it names, such as the one whose run holds the folder, are links. */
export function Waiting({ task: { waiting, key } }: { task: Task }) {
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
    <p role="status" className="flex max-h-28 shrink-0 gap-2 overflow-y-auto border-b bg-panel px-4 py-3">
      <Clock aria-hidden className="mt-0.75 size-3.5 shrink-0 text-muted" />
      <span>
        <span className="mr-2 font-medium">Waiting</span> {words}
        {remedy && (
          <Link href={remedy.href} className="ml-2 text-accent underline underline-offset-2">
            {remedy.label}
          </Link>
        )}
      </span>
    </p>
  );
}
