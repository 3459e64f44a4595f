import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";

/**
 * A modal dialog that is open while it is rendered. A stray click outside does not close it, since it may hold a draft.
 * On a narrow screen it rises from the foot, where a thumb reaches it.
 */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const [opener] = useState(document.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="in-view z-40 scroll-pb-14 overflow-y-auto overscroll-contain bg-scrim max-md:flex max-md:flex-col max-md:border-raised max-md:border-b-(length:--safe-bottom) max-md:pt-[calc(var(--safe-top)+0.75rem)] md:px-4 pointer-coarse:scroll-pb-18">
          <Primitive.Content
            aria-describedby={undefined}
            onEscapeKeyDown={(event) =>
              document.activeElement?.matches("[data-takes-escape]") && event.preventDefault()
            }
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className="relative mx-auto max-w-xl rounded-xl border bg-raised p-5 shadow-2xl outline-none max-md:mt-auto max-md:w-full max-md:rounded-b-none max-md:border-x-0 max-md:border-b-0 max-md:px-4 max-md:pb-3 md:mt-[8vh] md:mb-4"
          >
            <Primitive.Title className="wrap-anywhere mb-4 pr-8 font-semibold text-lg">{title}</Primitive.Title>
            {children}
            <Primitive.Close asChild>
              <Button
                variant="quiet"
                icon={X}
                aria-label="Close"
                className="absolute top-4 right-4 pointer-coarse:top-2.5 pointer-coarse:right-1.5"
              />
            </Primitive.Close>
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
