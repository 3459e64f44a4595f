import clsx from "clsx";
import { Search } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { Input } from "./Field";
import { useShortcut } from "./shortcut";

/** A screen's own search, which takes the / key from the palette. className sets its width. */
export function SearchBox({ className, ...props }: Omit<ComponentProps<"input">, "ref">) {
  const box = useRef<HTMLInputElement>(null);
  useShortcut("/", () => box.current?.focus());
  return (
    <div className={clsx("relative", className)}>
      <Search
        aria-hidden
        className="pointer-events-none absolute top-1/2 left-2 size-3.5 -translate-y-1/2 text-muted"
      />
      <Input ref={box} type="search" aria-keyshortcuts="/" className="h-7! pl-7" {...props} />
    </div>
  );
}
