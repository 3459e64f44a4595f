import { useQuery } from "@tanstack/react-query";
import { QrCode } from "lucide-react";
import { currentAccess, isRemote } from "@/api/access";
import { api } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { settingsQuery } from "./AppSettings";
import { PairDialog } from "./PairDialog";
import { TokenList } from "./TokenList";
import { useEdits } from "./useEdits";

export function Phone() {
  const query = useQuery(settingsQuery);
  const stale = useStale(query);
  return (
    <Loaded what="the public address" query={query}>
      {(settings) => (
        <>
          <AddressForm settings={settings} />
          <TokenList of="phones" />
          <div className="flex items-center justify-end gap-3">
            {!settings.publicUrl && <span className="text-muted text-sm">Save the public address first.</span>}
            <DialogButton
              icon={QrCode}
              disabled={stale || !settings.publicUrl}
              dialog={(close) => <PairDialog onClose={close} />}
            >
              Pair a phone
            </DialogButton>
          </div>
        </>
      )}
    </Loaded>
  );
}

function AddressForm({ settings: { publicUrl, overridden } }: { settings: Schemas["Settings"] }) {
  const { edits, control, saving } = useEdits({ publicUrl }, settingsQuery.queryKey);
  const { data: ownUrl } = useQuery({ queryKey: ["address"], queryFn: async () => (await currentAccess()).url });
  const example = isRemote ? "" : ` With Tailscale, "tailscale serve --bg ${ownUrl}" prints it.`;
  return (
    <Form submitLabel="Save" submit={() => saving(api.PATCH("/settings", { body: edits }))}>
      <Field
        label="Public address"
        hint={
          overridden.publicUrl
            ? `Fixed by ${overridden.publicUrl} in the environment.`
            : `The HTTPS address of your own proxy or tunnel to this computer.${example}`
        }
      >
        <Input
          inputMode="url"
          placeholder="https://laptop.example.ts.net"
          disabled={"publicUrl" in overridden}
          {...control("publicUrl")}
        />
      </Field>
    </Form>
  );
}
