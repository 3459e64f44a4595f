import { Command } from "cmdk";
import type { ReactNode } from "react";
import { Key } from "@/ui/Key";

export function Group({ heading, children }: { heading: string; children: ReactNode }) {
  return (
    <Command.Group heading={<div className="px-2.5 pt-2 pb-1 font-medium text-muted text-sm">{heading}</div>}>
      {children}
    </Command.Group>
  );
}

interface Props {
  /** Unique in the palette. */
  value: string;
  keys?: string[];
  run(): void;
  onClose(): void;
  children: ReactNode;
}

export function Row({ value, keys, run, onClose, children }: Props) {
  return (
    <Command.Item
      value={value}
      onSelect={() => {
        onClose();
        run();
      }}
      className="flex min-h-8 cursor-default items-center gap-2.5 rounded-md px-2.5 py-1 data-[selected=true]:bg-hover"
    >
      {children}
      {keys && <Keys keys={keys} />}
    </Command.Item>
  );
}

export function Keys({ keys }: { keys: string[] }) {
  return (
    <span className="flex gap-1 text-muted capitalize">
      {keys.map((key, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a key can be pressed twice
        <Key key={index}>{key}</Key>
      ))}
    </span>
  );
}

/** A line that says how a search stands. It cannot be chosen. */
export function Remark({ children }: { children: string }) {
  return (
    <Command.Item disabled value="remark" className="wrap-anywhere px-2.5 py-1.5 text-muted">
      {children}
    </Command.Item>
  );
}
