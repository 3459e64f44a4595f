import { useLocation } from "wouter";
import { ConnectorFields } from "@/records/ConnectorFields";
import { Field, Input } from "@/ui/Field";
import { FolderField } from "@/ui/FolderField";
import { Form } from "@/ui/Form";
import { setUp, withCompaniesHeld } from "./setUp";

export default function FirstStart() {
  const [, navigate] = useLocation();
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <title>Set up your company · Agentco</title>
      <div className="m-auto w-full max-w-xl px-6 py-8">
        <h1 className="font-semibold text-xl">Set up your company</h1>
        <p className="mt-1 mb-5 text-muted">
          Give an agent a folder and a first task. You can change all of this later.
        </p>
        <Form submitLabel="Start" submit={(field) => withCompaniesHeld(async () => navigate(await setUp(field)))}>
          <div className="grid grid-cols-[2fr_3fr] gap-3">
            <Field label="Company name">
              <Input name="name" required autoFocus placeholder="Acme" />
            </Field>
            <Field label="Mission (optional)">
              <Input name="mission" placeholder="What is it working towards?" />
            </Field>
          </div>
          <FolderField name="folder" hint="Where the agent works, such as a git repository." />
          <ConnectorFields />
          <Field label="First task (optional)">
            <Input name="task" placeholder="Read the code and write a short overview of it" />
          </Field>
        </Form>
      </div>
    </div>
  );
}
