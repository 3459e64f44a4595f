import type { Approval, Schemas } from "@/api/records";

interface Words {
  label: string;
  approve: string;
  deny: string;
  /** The label of the text box that goes with the answer. Unset where nobody would read the text. */
  note?: string;
}

export const kinds: Record<Approval["kind"], Words> = {
  question: { label: "Question", approve: "Answer", deny: "Leave unanswered", note: "Your answer" },
  hire: { label: "Hire", approve: "Hire", deny: "Deny", note: "A note for the agent (optional)" },
  plan: { label: "Plan", approve: "Approve the plan", deny: "Reject", note: "What should change? (optional)" },
  resume: { label: "Proposal", approve: "Resume as proposed", deny: "Deny", note: "A comment on the task (optional)" },
  budget: { label: "Budget", approve: "Raise", deny: "Keep the limit" },
  tool: { label: "Tool call", approve: "Allow once", deny: "Deny", note: "Why not? (optional, if you deny it)" },
  conversation: { label: "Conversation", approve: "Let them go on", deny: "Leave it there" },
  host: { label: "Host", approve: "Allow once", deny: "Deny" },
  connector: { label: "Notice", approve: "Try now", deny: "Dismiss" },
  github: { label: "Notice", approve: "Try now", deny: "Dismiss" },
  outsider: { label: "Outside text", approve: "Give it to the agent", deny: "Drop it" },
  target: { label: "Notice", approve: "Try again now", deny: "Send the work back" },
  more_tasks: {
    label: "Request",
    approve: "Allow more",
    deny: "Finish with these",
    note: "A note for the agents (optional)",
  },
};

/** A question has options, a tool call has tool and input, an outsider has url with issue or comments, and a budget has the rest. */
interface Details {
  options?: string[];
  tool?: string;
  input?: unknown;
  url?: string;
  issue?: { title: string; body: string };
  comments?: { comment: Schemas["CommentFields"] }[];
  unit?: "usd" | "tokens";
  proposed?: number;
}

export const detailsOf = ({ details }: Approval) => (details ?? {}) as Details;
