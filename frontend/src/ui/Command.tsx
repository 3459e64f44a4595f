import { Copy } from "lucide-react";
import { toast } from "sonner";
import { Button } from "./Button";

/** A shell command for the person to run. */
export function Command({ children }: { children: string }) {
  const copy = () =>
    toast.promise(async () => navigator.clipboard.writeText(children), {
      success: "Copied",
      error: "Could not copy. Select the command and copy it by hand.",
    });
  return (
    <span className="inline-flex max-w-full items-center rounded-md bg-hover pl-2 text-left text-ink">
      <code className="wrap-anywhere select-all text-sm">{children}</code>
      <Button variant="quiet" icon={Copy} aria-label={`Copy ${children}`} onClick={copy} />
    </span>
  );
}
