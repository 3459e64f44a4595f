import { Settings2 } from "lucide-react";
import { useState } from "react";
import type { Connector } from "@/api/records";
import { autonomyHint, defaultAutonomy } from "@/records/connector/autonomy";
import { ConnectorFields, likeliest } from "@/records/connector/ConnectorFields";
import { useConnectors } from "@/records/connector/queries";
import { useSandbox } from "@/records/sandbox/queries";
import { plain } from "@/text/plain";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";

interface Props {
  team: boolean;
  /** Whether the person has asked for the options. */
  choosing: boolean;
  onChoose(): void;
}

/** Says who does the work. The choice is shown when it is asked for, or when no CLI is ready. */
export function AgentFields({ team, choosing, onChoose }: Props) {
  const connectors = useConnectors();
  const sandbox = useSandbox();
  const cli = connectors.data && likeliest(connectors.data);
  const lack = cli && lackOf(cli);
  // Once shown, the choice stays, since it may hold what was typed.
  const [lacked, setLacked] = useState(false);
  if (lack && !lacked) setLacked(true);
  return (
    <>
      {lack && <Notice tone="warn">{lack}</Notice>}
      {choosing || lacked ? (
        <ConnectorFields team={team} />
      ) : (
        <Loaded what="the agent CLIs" query={connectors}>
          {() => (
            <Loaded what="the sandbox" query={sandbox}>
              {({ available, detail }) => (
                <>
                  <input type="hidden" name="connectorId" value={cli?.id} />
                  <p className="text-muted">
                    <span className="font-medium text-ink">{cli?.name} does the work.</span>{" "}
                    {autonomyHint(defaultAutonomy(cli, available))}
                  </p>
                  {!available && (
                    <Notice tone="info">
                      Its commands wait for your answer, since it has no sandbox to run them in. {plain(detail)}
                    </Notice>
                  )}
                </>
              )}
            </Loaded>
          )}
        </Loaded>
      )}
      {!choosing && (
        <Button variant="quiet" icon={Settings2} className="-ml-2 self-start" onClick={onChoose}>
          More options
        </Button>
      )}
    </>
  );
}

/** What keeps the likeliest CLI from working, with the way out. */
function lackOf({ name, status }: Connector) {
  if (status === "not_installed") {
    return "No agent CLI is installed. Run the command of one below in a terminal, sign in to it, and choose “Check again”. The demo needs none, and costs nothing.";
  }
  if (status === "auth_required") {
    return `${name} is not signed in. Run its command below in a terminal, and choose “Check again”.`;
  }
  return undefined;
}
