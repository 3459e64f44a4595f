/** Shows a shortcut inside its button, which names it with aria-keyshortcuts. */
export function Key({ children }: { children: string }) {
  return (
    <kbd
      aria-hidden
      className="min-w-4.5 rounded border border-current/30 px-1 text-center font-sans text-sm leading-4 pointer-coarse:hidden"
    >
      {children}
    </kbd>
  );
}
