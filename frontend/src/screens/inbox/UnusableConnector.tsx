import { RefreshCw } from "lucide-react";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import type { Agent, Connector } from "@/api/records";
import { plain } from "@/text/plain";
import { ActionButton } from "@/ui/Action";
import { Command } from "@/ui/Command";
import { Status, statusLabel } from "@/ui/Status";
import { Card, Remedy } from "./Card";

/** A CLI that these agents run on, and that is not installed or not signed in. */
export function UnusableConnector({ connector, agents }: { connector: Connector; agents: Agent[] }) {
  const check = async () => {
    const { name, status } = await answer(api.POST("/connectors/{id}/check", at(connector.id)));
    toast(`${name} is ${status === connector.status ? "still " : ""}${statusLabel(status).toLowerCase()}.`);
  };
  const users = (
    <span className="max-w-[60%] truncate text-muted">Used by {agents.map(({ name }) => name).join(", ")}</span>
  );
  return (
    <Card title={connector.name} href="/connectors" aside={users}>
      <Remedy
        actions={
          <ActionButton icon={RefreshCw} act={check}>
            Check again
          </ActionButton>
        }
      >
        <Status status={connector.status} className="font-medium" />
        {connector.fixCommand ? <Command>{connector.fixCommand}</Command> : plain(connector.detail)}
      </Remedy>
      {connector.advice && <p className="wrap-anywhere px-4 py-2.5 text-muted">{plain(connector.advice)}</p>}
    </Card>
  );
}
