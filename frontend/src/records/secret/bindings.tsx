import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { ConfirmButton } from "@/ui/ConfirmButton";
import { Field, Input } from "@/ui/Field";

/** An agent or a connector: one of the ids is set. */
export interface Holder {
  agentId?: string | null;
  connectorId?: string | null;
}

// The app reports a changed binding as a change of its agent or connector, so those refresh this list too.
const secretsQuery = wholeList([["secret", "agent", "connector"], "secrets"], (query) =>
  api.GET("/secrets", { params: { query } }),
);

export const useSecrets = () => useQuery(secretsQuery);

/** A secret of null unbinds the variable. */
export function bind({ agentId, connectorId }: Holder, variable: string, secret: string | null) {
  const body = { variables: { [variable]: secret } };
  return agentId
    ? api.PATCH("/agents/{id}/secrets", { ...at(agentId), body })
    : api.PATCH("/connectors/{id}/secrets", { ...at(connectorId ?? ""), body });
}

/** A Form's field named variable. It starts as the secret's name in capitals, such as API_KEY for api-key. */
export function VariableField({ secret }: { secret: string }) {
  return (
    <Field label="Variable" hint="Runs get the secret in this environment variable, in place of any other value.">
      <Input
        key={secret}
        name="variable"
        data-field="variables"
        required
        spellCheck={false}
        className="font-mono text-sm"
        defaultValue={secret.replace(/\W/g, "_").toUpperCase()}
      />
    </Field>
  );
}

export function UnbindButton({ binding, stale }: { binding: Schemas["Binding"]; stale: boolean }) {
  return (
    <ConfirmButton
      verb="Take back"
      name={`${binding.variable} from ${binding.holderName}`}
      title="Take back"
      variant="quiet"
      icon={X}
      effect={`Its next run no longer gets ${binding.secret} there. The secret stays.`}
      disabled={stale}
      act={() => bind(binding, binding.variable, null)}
    />
  );
}
