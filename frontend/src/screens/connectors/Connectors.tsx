import { Plus } from "lucide-react";
import { useStale } from "@/live/connection";
import { useConnectors } from "@/records/connector/queries";
import { DialogButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Panels } from "@/ui/Panel";
import { Screen } from "@/ui/Screen";
import { ConnectorDialog } from "./ConnectorDialog";
import { ConnectorPanel } from "./ConnectorPanel";

export default function Connectors() {
  const query = useConnectors();
  const stale = useStale(query);
  const add = (
    <DialogButton
      variant="primary"
      icon={Plus}
      disabled={!query.data}
      dialog={(close) => <ConnectorDialog onClose={close} />}
    >
      New CLI set-up
    </DialogButton>
  );
  return (
    <Screen title="Agent CLIs" actions={add}>
      <Loaded what="the agent CLIs" query={query}>
        {(connectors) => (
          <Panels>
            {connectors.map((connector) => (
              <ConnectorPanel key={connector.id} connector={connector} stale={stale} />
            ))}
          </Panels>
        )}
      </Loaded>
    </Screen>
  );
}
