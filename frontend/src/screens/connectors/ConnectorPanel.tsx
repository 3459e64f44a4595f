import { api, at } from "@/api/client";
import type { Connector } from "@/api/records";
import { takesCommand } from "@/records/connector/autonomy";
import { CheckAgain } from "@/records/connector/CheckAgain";
import { ConnectorName } from "@/records/connector/ConnectorName";
import BoundSecrets from "@/records/secret/BoundSecrets";
import { formatInstant, withLocalTimes } from "@/text/format";
import { Markdown } from "@/text/Markdown";
import { plain } from "@/text/plain";
import { Command } from "@/ui/Command";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Fact, Facts } from "@/ui/Details";
import { EditButton } from "@/ui/DialogButton";
import { Panel } from "@/ui/Panel";
import { Status } from "@/ui/Status";
import { ConnectorDialog, isBuiltIn } from "./ConnectorDialog";
import { Quota } from "./Quota";
import { Variables } from "./Variables";

export function ConnectorPanel({ connector, stale }: { connector: Connector; stale: boolean }) {
  const { id, name, status, version, path, command, model, notes } = connector;
  const actions = (
    <>
      {!takesCommand(connector) && <CheckAgain connector={connector} variant="quiet" />}
      <EditButton
        name={name}
        disabled={stale}
        dialog={(close) => <ConnectorDialog connector={connector} onClose={close} />}
      />
      {!isBuiltIn(connector) && (
        <RemoveButton
          name={name}
          effect="Its settings and the values of its variables are deleted. This cannot be undone."
          disabled={stale}
          act={() => api.DELETE("/connectors/{id}", at(id))}
        />
      )}
    </>
  );
  return (
    <Panel bands title={name} note={<Status status={status} className="text-sm" />} actions={actions}>
      {connector.detail && <Remedy connector={connector} />}
      {connector.kind === "acp" && (
        <p className="text-muted">
          Runs any program that speaks the Agent Client Protocol: add an agent on it, and name the command.{" "}
          {connector.askNote}
        </p>
      )}
      <Facts>
        {!isBuiltIn(connector) && (
          <Fact label="Kind">
            <ConnectorName id={connector.kind} />
          </Fact>
        )}
        {version && <Fact label="Version">{plain(version)}</Fact>}
        {(path || command) && (
          <Fact label={command ? "Command" : "Found at"}>
            <code className="text-sm">{plain(command || path)}</code>
          </Fact>
        )}
        {model && <Fact label="Model">{model}</Fact>}
        {(connector.quota.length > 0 || connector.weeklyLimitPercent !== null) && (
          <Fact label="Quota">
            <Quota connector={connector} />
          </Fact>
        )}
        <Fact label="Variables">
          <Variables connector={connector} stale={stale} />
        </Fact>
        <Fact label="Secrets">
          <BoundSecrets connectorId={id} />
        </Fact>
        {notes && (
          <Fact label="Notes">
            <Markdown text={notes} />
          </Fact>
        )}
      </Facts>
    </Panel>
  );
}

function Remedy({ connector: { status, pausedUntil, detail, fixCommand } }: { connector: Connector }) {
  if (status === "rate_limited" && pausedUntil) {
    return (
      <p>
        Its agents wait until <time dateTime={pausedUntil}>{formatInstant(pausedUntil)}</time>, and then go on by
        themselves.
      </p>
    );
  }
  return (
    <div className="wrap-anywhere flex flex-col items-start gap-2">
      <p>{withLocalTimes(plain(detail))}</p>
      {fixCommand && <Command>{fixCommand}</Command>}
    </div>
  );
}
