import { type ComponentProps, type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Agent } from "@/api/records";
import { useTeam } from "@/records/agent/queries";
import { useTouch } from "@/ui/device";
import { TextArea } from "@/ui/Field";

interface Props extends Omit<ComponentProps<"textarea">, "value" | "onChange"> {
  value: string;
  onChange(text: string): void;
  /** Enter sends the form, and Shift+Enter starts a line. An on-screen keyboard has no such pair, so its Enter starts a line. */
  sendsOnEnter?: boolean;
}

const mostOffered = 6;

/** A text box that completes an agent's name after an @. */
export function MentionBox({ value, onChange, sendsOnEnter, ...props }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const touch = useTouch();
  const listId = useId();
  // Unset while nothing is to be offered: after Escape, a choice, or leaving the box.
  const [caret, setCaret] = useState<number>();
  const [index, setIndex] = useState(0);
  const begun = value.slice(0, caret ?? 0).match(/(?<![\p{L}\p{N}])@([^@\n]{0,40})$/u)?.[1];
  const matches = ({ name }: Agent) => begun !== undefined && name.toLowerCase().startsWith(begun.toLowerCase());
  const offered = useTeam()?.filter(matches).slice(0, mostOffered) ?? [];
  const active = offered[index % offered.length];

  const complete = ({ name }: Agent) => {
    if (caret === undefined || begun === undefined) return;
    const before = `${value.slice(0, caret - begun.length)}${name} `;
    flushSync(() => onChange(before + value.slice(caret)));
    box.current?.setSelectionRange(before.length, before.length);
    setCaret(undefined);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const { key, shiftKey, ctrlKey, metaKey, nativeEvent, currentTarget } = event;
    if (nativeEvent.isComposing || shiftKey || ctrlKey || metaKey) return;
    if (active && (key === "Enter" || key === "Tab")) complete(active);
    else if (active && key === "ArrowDown") setIndex(index + 1);
    else if (active && key === "ArrowUp") setIndex(index + offered.length - 1);
    else if (active && key === "Escape") setCaret(undefined);
    else if (sendsOnEnter && !touch && key === "Enter") currentTarget.form?.requestSubmit();
    else return setCaret(undefined);
    event.preventDefault();
  };
  return (
    <div className="relative flex min-w-0 flex-1">
      <TextArea
        {...props}
        ref={box}
        value={value}
        aria-autocomplete="list"
        aria-controls={active && listId}
        aria-activedescendant={active && listId + active.id}
        onKeyDown={onKeyDown}
        onBlur={() => setCaret(undefined)}
        onClick={() => setCaret(undefined)}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setIndex(0);
        }}
      />
      {active && (
        <div
          id={listId}
          role="listbox"
          aria-label="Agents"
          className={`absolute z-10 max-h-[calc(var(--view-height,100vh)/2)] w-72 max-w-full overflow-y-auto rounded-lg border bg-raised p-1 shadow-lg ${sendsOnEnter ? "bottom-full mb-1" : "top-full mt-1"}`}
        >
          {offered.map((agent) => (
            <div
              key={agent.id}
              id={listId + agent.id}
              role="option"
              tabIndex={-1}
              aria-selected={agent === active}
              className="cursor-default content-center truncate rounded px-2 py-1 hover:bg-hover aria-selected:bg-hover"
              onMouseDown={(event) => {
                event.preventDefault();
                complete(agent);
              }}
            >
              {agent.name} <span className="ml-1 text-muted text-sm">{agent.title || agent.role}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
