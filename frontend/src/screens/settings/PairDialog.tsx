import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useLate } from "@/state/useLate";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { isPhone, tokensQuery } from "./TokenList";

export function PairDialog({ onClose }: { onClose(): void }) {
  const [pairing, setPairing] = useState<Schemas["Pairing"]>();
  const pair = (field: (name: string) => string) => answer(api.POST("/pairings", { body: { name: field("name") } }));
  return (
    <Dialog title="Pair a phone" onClose={onClose}>
      {pairing ? (
        <Code pairing={pairing} onAgain={() => setPairing(undefined)} onClose={onClose} />
      ) : (
        <Form submitLabel="Show the code" submit={pair} onDone={setPairing} onCancel={onClose}>
          <Field label="Name" hint="By this you find it again, to revoke it.">
            <Input name="name" autoFocus placeholder="Phone" />
          </Field>
        </Form>
      )}
    </Dialog>
  );
}

function Code({ pairing, onAgain, onClose }: { pairing: Schemas["Pairing"]; onAgain(): void; onClose(): void }) {
  const phones = useQuery(tokensQuery).data?.filter(isPhone) ?? [];
  const [known] = useState(() => phones.map(({ id }) => id));
  const [lifeMs] = useState(() => Date.parse(pairing.expiresAt) - Date.now());
  const expired = useLate(true, lifeMs);
  const paired = phones.find(({ id }) => !known.includes(id));
  return (
    <div className="flex flex-col gap-3">
      {paired && <p role="status">{paired.name} is paired.</p>}
      {!paired && expired && <Notice tone="warn">The code has expired.</Notice>}
      {!paired && !expired && (
        <div className="flex flex-col items-center gap-2 text-center">
          <img src={pairing.picture} alt="QR code" className="size-60 rounded-md" />
          <p>
            Scan this with the phone's camera. Or open{" "}
            <span className="wrap-anywhere font-medium">{new URL(pairing.url).origin}</span> there, and enter:
          </p>
          <code className="select-all text-lg">{pairing.code}</code>
          <p className="text-muted text-sm">It works once, within ten minutes.</p>
        </div>
      )}
      <div className="flex justify-end gap-2">
        {!paired && expired && <Button onClick={onAgain}>New code</Button>}
        <Button autoFocus variant={paired && "primary"} onClick={onClose}>
          Done
        </Button>
      </div>
    </div>
  );
}
