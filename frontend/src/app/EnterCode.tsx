import { Smartphone } from "lucide-react";
import { homeScreenIsApart, redeem } from "@/api/access";
import { Command } from "@/ui/Command";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Notice";

/** Pairs a phone by a typed or pasted code. A page on the home screen cannot be given a link. */
export default function EnterCode({ cause, scanned }: { cause: string; scanned?: string }) {
  return (
    <div className="m-auto flex w-full max-w-sm flex-col gap-3 bg-page p-6">
      <Smartphone aria-hidden className="size-7 text-muted" strokeWidth={1.5} />
      <h1 className="font-medium text-lg">Pair this phone</h1>
      {cause && <Notice tone="warn">{cause}</Notice>}
      {!scanned && (
        <p className="text-muted">
          On your computer, open Agentco's Settings and choose Pair a phone, or run{" "}
          <code className="whitespace-nowrap">agentco phone pair</code>. Then enter the code that it shows.
        </p>
      )}
      {scanned && homeScreenIsApart && (
        <>
          <p className="text-muted">
            To have Agentco on your Home Screen, copy this code. Choose Share, then Add to Home Screen. Open Agentco
            from there, and paste the code.
          </p>
          <div>
            <Command>{scanned}</Command>
          </div>
          <p className="text-muted">Or pair this browser instead. The code works once.</p>
        </>
      )}
      <Form submitLabel="Pair" submit={(field) => redeem(codeIn(field("code")))} onDone={() => location.reload()}>
        <Field label="Pairing code">
          <Input
            name="code"
            required
            defaultValue={scanned}
            placeholder="XXXX-XXXX-XXXX"
            autoCapitalize="characters"
            autoCorrect="off"
            spellCheck={false}
            className="font-mono"
          />
        </Field>
      </Form>
      {!scanned && (
        <p className="text-muted text-sm">
          Is this a computer? <code className="whitespace-nowrap">agentco open --public</code> prints a link with full
          access.
        </p>
      )}
    </div>
  );
}

/** It may be a whole link, and a keyboard may have made a dash of a hyphen, which no header can hold. */
const codeIn = (typed: string) => typed.replace(/^.*=/, "").replace(/[^a-z\d]/gi, "");
