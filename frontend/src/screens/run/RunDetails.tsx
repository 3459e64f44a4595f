import type { Run } from "@/api/records";
import { ConnectorName } from "@/records/connector/ConnectorName";
import { Handoff } from "@/records/run/Handoff";
import { isHeartbeat } from "@/records/run/runName";
import { formatCost, formatCount } from "@/text/format";
import { plain } from "@/text/plain";
import { stepWords } from "@/text/stages";
import { Fact, Facts, Section } from "@/ui/Details";
import { Elapsed } from "@/ui/Elapsed";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";

export function RunDetails({ run }: { run: Run }) {
  return (
    <>
      <Section title="Run">
        <Facts>
          <Fact label="Status">
            <Status status={run.status} />
          </Fact>
          <Fact label="Purpose">{isHeartbeat(run) ? "Looks at what is new" : stepWords[run.step].purpose}</Fact>
          {run.command ? (
            <Fact label="Command">
              <code className="whitespace-pre-wrap text-sm">{plain(run.command)}</code>
            </Fact>
          ) : (
            <Fact label="Runs on">
              <ConnectorName id={run.connectorId} />
            </Fact>
          )}
          {run.model && <Fact label="Model">{run.model}</Fact>}
          {run.effort && <Fact label="Effort">{run.effort}</Fact>}
          {run.startedAt && (
            <>
              <Fact label="Sandboxed">{run.sandboxed ? "Yes" : "No"}</Fact>
              <Fact label="Started">
                <RelativeTime at={run.startedAt} />
              </Fact>
              <Fact label="Duration">
                <Elapsed from={run.startedAt} to={run.endedAt} />
              </Fact>
            </>
          )}
          <Fact label="Folder">{run.folder}</Fact>
        </Facts>
      </Section>
      {!run.command && (
        <Section title="Usage">
          <Usage run={run} />
        </Section>
      )}
      {run.handoffPath && (
        <Section title="Progress notes">
          <Handoff runId={run.id} />
        </Section>
      )}
    </>
  );
}

/** What was never reported is unknown, not zero. */
function Usage({ run: { usage, endedAt } }: { run: Run }) {
  if ([usage.inputTokens, usage.outputTokens, usage.costUsd].every((value) => value === null)) {
    return <p className="text-muted">{endedAt ? "Unknown: the agent reported none." : "None reported yet."}</p>;
  }
  const show = (value: number | null, format: (value: number) => string) =>
    value === null ? <span className="text-muted">Unknown</span> : format(value);
  const tokens = (count: number) => `${formatCount(count)} tokens`;
  return (
    <Facts>
      <Fact label="Input">{show(usage.inputTokens, tokens)}</Fact>
      <Fact label="Of it cached">{show(usage.cachedTokens, tokens)}</Fact>
      <Fact label="Output">{show(usage.outputTokens, tokens)}</Fact>
      <Fact label="Cost">{show(usage.costUsd, (usd) => formatCost(usd, usage.costEstimated))}</Fact>
    </Facts>
  );
}
