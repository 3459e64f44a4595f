import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { answer, api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { UnbindButton, useSecrets } from "@/records/secret/bindings";
import { Button } from "@/ui/Button";
import { AddChip, Chip, Chips } from "@/ui/Chips";
import { RemoveButton } from "@/ui/ConfirmButton";
import { EditButton } from "@/ui/DialogButton";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Panel, Panels } from "@/ui/Panel";
import { RelativeTime } from "@/ui/RelativeTime";
import { Screen } from "@/ui/Screen";
import { Empty } from "@/ui/States";
import { HolderDialog, ValueDialog } from "./SecretDialogs";

const places = { keychain: "In the keychain", file: "In a file", missing: "No value" };

export default function Secrets() {
  const query = useSecrets();
  const stale = useStale(query);
  const warning = useQuery({
    queryKey: ["secret", "storage"],
    queryFn: () => answer(api.GET("/secret-storage")),
    // No event says that a keychain was unlocked.
    staleTime: 0,
  }).data?.warning;
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New secret
    </Button>
  );
  return (
    <Screen title="Secrets" actions={add}>
      <Loaded what="the secrets" query={query}>
        {(secrets) => (
          <>
            <Panels>
              {warning && <Notice tone="warn">{warning}</Notice>}
              {secrets.map((secret) => (
                <SecretPanel key={secret.id} secret={secret} stale={stale} />
              ))}
            </Panels>
            {secrets.length === 0 && (
              <Empty icon={KeyRound} title="No secrets yet" action={add}>
                A secret reaches the agents and CLIs that you give it to, as a variable, and is never shown again.
              </Empty>
            )}
          </>
        )}
      </Loaded>
      {adding && <ValueDialog onClose={() => setAdding(false)} />}
    </Screen>
  );
}

function SecretPanel({ secret, stale }: { secret: Schemas["Secret"]; stale: boolean }) {
  const { name } = secret;
  const note = (
    <span className="shrink-0 text-muted text-sm">
      {places[secret.place]} · set <RelativeTime at={secret.updatedAt} />
    </span>
  );
  const actions = (
    <>
      <EditButton
        name={name}
        title="Replace its value"
        aria-label={`Replace ${name}`}
        disabled={stale}
        dialog={(close) => <ValueDialog name={name} onClose={close} />}
      />
      <RemoveButton
        name={name}
        effect="Its value is deleted. This cannot be undone."
        disabled={stale}
        act={() => api.DELETE("/secrets/{name}", { params: { path: { name } } })}
      />
    </>
  );
  return (
    <Panel bands title={name} note={note} actions={actions}>
      {secret.place === "missing" && (
        <div>
          <Notice tone="bad">
            Its value is not in this data folder, so the runs that it is given to cannot start. Replace it.
          </Notice>
        </div>
      )}
      <Chips>
        {secret.bindings.map((binding) => (
          <Chip
            key={`${binding.agentId ?? binding.connectorId} ${binding.variable}`}
            variable={binding.variable}
            note={binding.holderName}
          >
            <UnbindButton binding={binding} stale={stale} />
          </Chip>
        ))}
        <AddChip disabled={stale} dialog={(close) => <HolderDialog secret={name} onClose={close} />}>
          Give to an agent or a CLI
        </AddChip>
      </Chips>
    </Panel>
  );
}
