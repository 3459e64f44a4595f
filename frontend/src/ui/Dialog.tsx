import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";

/** A modal dialog that is open while it is rendered. A stray click outside does not close it, since it may hold a draft. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const [opener] = useState(document.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-scrim scroll-pb-14 px-4">
          <Primitive.Content
            aria-describedby={undefined}
            onEscapeKeyDown={(event) =>
              document.activeElement?.matches("[data-takes-escape]") && event.preventDefault()
            }
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className="relative mx-auto mt-[8vh] mb-4 max-w-xl rounded-xl border bg-raised p-5 shadow-2xl outline-none"
          >
            <Primitive.Title className="wrap-anywhere mb-4 pr-8 font-semibold text-lg">{title}</Primitive.Title>
            {children}
            <Primitive.Close asChild>
              <Button variant="quiet" icon={X} aria-label="Close" className="absolute top-4 right-4" />
            </Primitive.Close>
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
