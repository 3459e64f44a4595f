import { useAgents } from "@/records/agent/queries";
import { CheckAgain } from "@/records/connector/CheckAgain";
import { useConnectors } from "@/records/connector/queries";
import { plain } from "@/text/plain";
import { Notice } from "@/ui/Notice";

/** Warns of a CLI that the company's agents run on, and that is not installed or not signed in, before a task fails on it. */
export function CliNotice() {
  const agents = useAgents().data?.filter(({ status }) => status !== "terminated" && status !== "pending_approval");
  return useConnectors().data?.map((connector) => {
    const users = agents?.filter(({ connectorId }) => connectorId === connector.id) ?? [];
    if (users.length === 0 || (connector.status !== "not_installed" && connector.status !== "auth_required"))
      return null;
    return (
      <Notice key={connector.id} tone="warn">
        <div className="flex flex-wrap items-start gap-x-3 gap-y-2">
          <p className="min-w-48 flex-1">
            {users.map(({ name }) => name).join(", ")} cannot work. {plain(connector.detail)}
          </p>
          <CheckAgain connector={connector} />
        </div>
      </Notice>
    );
  });
}
