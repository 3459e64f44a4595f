import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { answer, api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { ShownOnce } from "@/ui/ShownOnce";
import { TokenList, tokensQuery } from "./TokenList";

const scopes = [
  { scope: "read", allows: "See everything. Every other scope includes this." },
  { scope: "write", allows: "Add and change records, and stop and resume tasks." },
  { scope: "approve", allows: "Answer what agents ask permission for." },
  { scope: "admin", allows: "All of these, and commands, settings and tokens." },
] as const;

export function Tokens() {
  const stale = useStale(useQuery(tokensQuery));
  return (
    <>
      <TokenList of="tokens" />
      <DialogButton icon={Plus} className="self-end" disabled={stale} dialog={(close) => <Issue onClose={close} />}>
        New token
      </DialogButton>
    </>
  );
}

function Issue({ onClose }: { onClose(): void }) {
  const [issued, setIssued] = useState<Schemas["IssuedToken"]>();
  const issue = (field: (name: string) => string) =>
    answer(
      api.POST("/tokens", {
        body: { name: field("name"), scopes: scopes.map(({ scope }) => scope).filter((scope) => field(scope)) },
      }),
    );
  return (
    <Dialog title="New token" onClose={onClose}>
      {issued ? (
        <ShownOnce texts={[issued.token]} onClose={onClose} />
      ) : (
        <Form submitLabel="Issue token" submit={issue} onDone={setIssued} onCancel={onClose}>
          <Field label="Name">
            <Input name="name" required autoFocus placeholder="What will use it?" />
          </Field>
          <fieldset className="flex flex-col gap-1.5">
            <legend className="mb-1.5 font-medium text-sm">Scopes</legend>
            {scopes.map(({ scope, allows }) => (
              <CheckField
                key={scope}
                name={scope}
                data-field="scopes"
                label={scope}
                hint={allows}
                defaultChecked={scope === "read"}
              />
            ))}
          </fieldset>
        </Form>
      )}
    </Dialog>
  );
}
