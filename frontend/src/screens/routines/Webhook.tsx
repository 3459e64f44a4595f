import { useState } from "react";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { ConfirmButton } from "@/ui/ConfirmButton";
import { Section } from "@/ui/Details";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Form } from "@/ui/Form";
import { SetUpOnly } from "@/ui/SetUpOnly";
import { ShownOnce } from "@/ui/ShownOnce";

type Routine = Schemas["Routine"];

export function Webhook({ routine, stale }: { routine: Routine; stale: boolean }) {
  return (
    <Section title="Webhook">
      <p className="text-muted">
        {routine.hasWebhook ? "A program with its token can fire it." : "With a token, a program can fire it."} What it
        sends goes into the task.
      </p>
      <div className="mt-1 flex flex-wrap gap-2">
        <SetUpOnly>
          <DialogButton disabled={stale} dialog={(close) => <Issue routine={routine} onClose={close} />}>
            {routine.hasWebhook ? "Replace token" : "Issue token"}
          </DialogButton>
          {routine.hasWebhook && (
            <ConfirmButton
              verb="Revoke"
              name="the token"
              effect="Calls of the webhook are refused from now on."
              variant="quiet"
              disabled={stale}
              act={() => api.DELETE("/routines/{id}/token", at(routine.id))}
            >
              Revoke
            </ConfirmButton>
          )}
        </SetUpOnly>
      </div>
    </Section>
  );
}

function Issue({ routine, onClose }: { routine: Routine; onClose(): void }) {
  const [hook, setHook] = useState<Schemas["RoutineWebhook"]>();
  const issue = () => answer(api.POST("/routines/{id}/token", at(routine.id)));
  return (
    <Dialog title="Webhook token" onClose={onClose}>
      {hook ? (
        <ShownOnce
          texts={[hook.token, `curl -H "Authorization: Bearer ${hook.token}" -d "What happened" ${hook.url}`]}
          onClose={onClose}
        />
      ) : (
        <Form submitLabel="Issue" submit={issue} onDone={setHook} onCancel={onClose}>
          <p>
            It fires this routine, and is good for nothing else. {routine.hasWebhook && "The old one stops working."}
          </p>
        </Form>
      )}
    </Dialog>
  );
}
