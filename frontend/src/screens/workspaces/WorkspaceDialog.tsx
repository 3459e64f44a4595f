import { useState } from "react";
import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import type { Schemas, Workspace } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { useWorkspaces } from "@/records/workspace/queries";
import { CheckField } from "@/ui/CheckField";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { FolderField } from "@/ui/FolderField";
import { Form } from "@/ui/Form";
import { useDraftChoice } from "@/ui/useDraftField";
import { DeliveryFields, readDeliveryFields } from "./DeliveryFields";
import { IsolationFields, readIsolationFields } from "./IsolationFields";
import { SandboxFields } from "./SandboxFields";
import { readSandboxFields } from "./sandboxLists";

/** Edits a workspace, or without one adds one. */
export function WorkspaceDialog({ workspace, onClose }: { workspace?: Workspace; onClose(): void }) {
  const company = useCompany();
  const isFirst = useWorkspaces().data?.length === 0;
  const [clones, setClones] = useState(false);
  const draft = `workspace ${workspace?.id ?? company.id}`;
  const [delivery, setDelivery] = useDraftChoice("delivery", workspace?.delivery ?? "merge", draft);
  const submit = (field: (name: string) => string) => {
    const body: Schemas["WorkspaceFields"] = {
      name: field("name"),
      localPath: field("localPath"),
      repoUrl: field("repoUrl"),
      repoRef: field("repoRef"),
      isPrimary: field("isPrimary") === "on",
      ...readDeliveryFields(field),
      ...readIsolationFields(field),
      ...readSandboxFields(field, workspace?.sandbox),
    };
    return workspace
      ? api.PATCH("/workspaces/{id}", { ...at(workspace.id), body: changedFields<typeof body>(workspace, body) })
      : api.POST("/companies/{id}/workspaces", { ...at(company.id), body });
  };
  return (
    <Dialog title={workspace ? `Edit ${workspace.name}` : "New workspace"} onClose={onClose}>
      <Form
        submitLabel={workspace ? "Save" : "Add workspace"}
        busyLabel={clones ? "Cloning…" : undefined}
        submit={submit}
        draft={draft}
        onDone={onClose}
        onCancel={onClose}
      >
        <FolderField
          name="localPath"
          optional={clones}
          defaultValue={workspace?.localPath}
          hint={
            clones ? "A new or empty folder for the clone. Without one, it goes in Agentco's data folder." : undefined
          }
        />
        <div className="grid grid-cols-[2fr_1fr] gap-3">
          <Field label="Repository URL" hint={workspace && "The folder must be empty, or a clone of it."}>
            <Input
              name="repoUrl"
              mayHoldSecret
              spellCheck={false}
              placeholder={workspace ? "Optional" : "Optional, to clone it"}
              defaultValue={workspace?.repoUrl}
              onChange={({ target }) => setClones(!workspace && target.value.trim() !== "")}
            />
          </Field>
          <Field label="Branch or ref">
            <Input name="repoRef" spellCheck={false} placeholder="Optional" defaultValue={workspace?.repoRef} />
          </Field>
        </div>
        <Field label="Name">
          <Input name="name" required={!!workspace} placeholder="That of the folder" defaultValue={workspace?.name} />
        </Field>
        <DeliveryFields workspace={workspace} delivery={delivery} onChange={setDelivery} />
        <IsolationFields workspace={workspace} pushes={delivery === "pull_request"} />
        <CheckField
          name="isPrimary"
          label="Primary"
          hint="The primary workspace takes the tasks that name no other."
          defaultChecked={workspace?.isPrimary ?? isFirst}
        />
        <SandboxFields workspace={workspace} />
      </Form>
    </Dialog>
  );
}
