import { Play } from "lucide-react";
import { useLocation } from "wouter";
import { ConnectorFields } from "@/records/ConnectorFields";
import { ActionButton } from "@/ui/Action";
import { Field, Input } from "@/ui/Field";
import { FolderField } from "@/ui/FolderField";
import { Form } from "@/ui/Form";
import { setUp, setUpDemo, withCompaniesHeld } from "./setUp";

export default function FirstStart() {
  const [, navigate] = useLocation();
  return (
    <div className="flex min-h-0 flex-1 scroll-pb-14 overflow-y-auto">
      <title>Set up your company · Agentco</title>
      <div className="m-auto w-full max-w-5xl bg-page px-6 py-8">
        <h1 className="font-semibold text-xl">Set up your company</h1>
        <p className="mt-1 mb-5 text-muted">
          Give an agent a folder and a first task. You can change all of this later.
        </p>
        <div className="mb-5 flex items-center gap-3 rounded-md border bg-panel px-3 py-2">
          <p className="flex-1 text-muted">
            Or watch a sample company recover from a crash. It needs no CLI and costs nothing.
          </p>
          <ActionButton icon={Play} act={() => withCompaniesHeld(async () => navigate(await setUpDemo()))}>
            Try the demo
          </ActionButton>
        </div>
        <Form submitLabel="Start" submit={(field) => withCompaniesHeld(async () => navigate(await setUp(field)))}>
          <div className="grid grid-cols-2 gap-8">
            <div className="flex flex-col gap-3.5">
              <Field label="Company name">
                <Input name="name" required autoFocus placeholder="Acme" />
              </Field>
              <Field label="Mission (optional)">
                <Input name="mission" placeholder="What is it working towards?" />
              </Field>
              <FolderField name="folder" hint="Where the agent works, such as a git repository." />
              <Field label="First task (optional)">
                <Input name="task" placeholder="Read the code and write a short overview of it" />
              </Field>
            </div>
            <div className="flex flex-col gap-3.5">
              <ConnectorFields />
            </div>
          </div>
        </Form>
      </div>
    </div>
  );
}
