import { PackageOpen, Play } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import type { Schemas } from "@/api/records";
import { AutoResumeField } from "@/records/agent/AutoResumeField";
import { withCompaniesHeld } from "@/records/company/withCompaniesHeld";
import { ConnectorFields } from "@/records/connector/ConnectorFields";
import { ImportDialog } from "@/records/package/ImportDialog";
import { ActionButton } from "@/ui/Action";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Input } from "@/ui/Field";
import { FolderField } from "@/ui/FolderField";
import { Form } from "@/ui/Form";
import { setUp, setUpDemo, setUpTeam } from "./setUp";
import { TeamChoice, TeamLimits } from "./TeamFields";

export default function FirstStart() {
  const [, navigate] = useLocation();
  const [template, setTemplate] = useState<Schemas["Template"]>();
  const found = template ? setUpTeam : setUp;
  return (
    <div className="flex min-h-0 flex-1 scroll-pb-14 overflow-y-auto">
      <title>Set up your company · Agentco</title>
      <div className="m-auto w-full max-w-5xl bg-page px-6 py-8">
        <div className="flex items-center justify-between">
          <h1 className="font-semibold text-xl">Set up your company</h1>
          <DialogButton icon={PackageOpen} dialog={(close) => <ImportDialog onClose={close} />}>
            Import a package
          </DialogButton>
        </div>
        <p className="mt-1 mb-5 text-muted">
          Give an agent, or a whole team, a folder to work in. You can change all of this later.
        </p>
        <div className="mb-5 flex items-center gap-3 rounded-md border bg-panel px-3 py-2">
          <p className="flex-1 text-muted">
            Or watch a sample company recover from a crash. It needs no CLI and costs nothing.
          </p>
          <ActionButton icon={Play} act={() => withCompaniesHeld(async () => navigate(await setUpDemo()))}>
            Try the demo
          </ActionButton>
        </div>
        <Form submitLabel="Start" submit={(field) => withCompaniesHeld(async () => navigate(await found(field)))}>
          <div className="grid grid-cols-2 gap-8">
            <div className="flex flex-col gap-3.5">
              <Field label="Company name">
                <Input name="name" required autoFocus placeholder="Acme" />
              </Field>
              <Field label="Mission (optional)">
                <Input name="mission" placeholder="What is it working towards?" />
              </Field>
              <FolderField name="folder" hint="Where the work is done, such as a git repository." />
              <TeamChoice template={template} onChange={setTemplate} />
              <div hidden={template !== undefined}>
                <Field label="First task (optional)">
                  <Input name="task" placeholder="Read the code and write a short overview of it" />
                </Field>
              </div>
            </div>
            <div className="flex flex-col gap-3.5">
              <ConnectorFields team={template !== undefined} />
              {template ? <TeamLimits /> : <AutoResumeField />}
            </div>
          </div>
        </Form>
      </div>
    </div>
  );
}
