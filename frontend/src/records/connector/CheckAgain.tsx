import { RefreshCw } from "lucide-react";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import type { Connector } from "@/api/records";
import { ActionButton } from "@/ui/Action";
import { statusLabel } from "@/ui/Status";

/** Looks again at a CLI and says what it found. */
export function CheckAgain({ connector, variant }: { connector: Connector; variant?: "primary" | "quiet" }) {
  const check = async () => {
    const { name, status } = await answer(api.POST("/connectors/{id}/check", at(connector.id)));
    toast(`${name} is ${status === connector.status ? "still " : ""}${statusLabel(status).toLowerCase()}.`);
  };
  return (
    <ActionButton variant={variant} icon={RefreshCw} act={check}>
      Check again
    </ActionButton>
  );
}
