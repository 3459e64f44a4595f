/** What the window's menus and notifications ask of the page. It is `command` in app/desktop. */
export type Command = { name: "new-task" | "palette" | "settings" } | { name: "open"; path: string };

declare global {
  var runtime: { EventsOn(event: "command", listener: (command: Command) => void): () => void } | undefined;
}

/** Calls the listener for each command, until the result is called. In a browser there are none. */
export function onCommand(listener: (command: Command) => void): () => void {
  return globalThis.runtime?.EventsOn("command", listener) ?? (() => {});
}
