import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "@/live/connection";
import { Dialog } from "./Dialog";
import { Form } from "./Form";

/** Reads a control of a question by its name. */
export type Answers = (name: string) => string;

/**
 * Asks a question in the middle of an action, and gives undefined for a no. It is drawn apart from the screen, so
 * it outlasts the row or card whose button asked it. For the same reason, `body` cannot use the current company.
 */
export function ask(title: string, yes: string, body: ReactNode) {
  return new Promise<Answers | undefined>((resolve) => {
    const root = createRoot(document.createElement("div"));
    const end = (answers?: Answers) => {
      root.unmount();
      resolve(answers);
    };
    root.render(
      <QueryClientProvider client={queryClient}>
        <Dialog title={title} onClose={() => end()}>
          <Form submitLabel={yes} submit={async (field) => field} onDone={end} onCancel={() => end()}>
            {typeof body === "string" ? <p className="wrap-anywhere">{body}</p> : body}
          </Form>
        </Dialog>
      </QueryClientProvider>,
    );
  });
}
