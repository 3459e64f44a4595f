import { useMutation } from "@tanstack/react-query";
import { use, useState } from "react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import type { Schemas } from "@/api/records";
import { base64Of } from "@/desktop/save";
import { AgentPicker } from "@/records/agent/AgentPicker";
import { CurrentCompany, chosenCompanyId } from "@/records/company/current";
import { withCompaniesHeld } from "@/records/company/withCompaniesHeld";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, Select } from "@/ui/Field";
import { FolderField } from "@/ui/FolderField";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Notice";
import { CollisionField, ConnectorField } from "./ImportFields";
import { type Import, importPackage, outcomeOf } from "./importPackage";
import { Preview } from "./Preview";

/** What fits in a request's body once it is base64. */
const uploadMegabytes = 50;

interface Previewed {
  request: Import;
  preview: Schemas["Imported"];
}

async function previewOf(request: Import): Promise<Previewed> {
  return { request, preview: await importPackage({ ...request, dryRun: true }) };
}

/** Asks where a package is, and then shows what it would change. It also works before there is a company. */
export function ImportDialog({ intoCurrent, onClose }: { intoCurrent?: boolean; onClose(): void }) {
  const company = use(CurrentCompany);
  const [previewed, setPreviewed] = useState<Previewed>();
  return (
    <Dialog title="Import a package" onClose={onClose}>
      {previewed ? (
        <Choices {...previewed} onChange={setPreviewed} onClose={onClose} />
      ) : (
        <SourceForm companyId={intoCurrent ? company?.id : undefined} onRead={setPreviewed} onClose={onClose} />
      )}
    </Dialog>
  );
}

interface SourceProps {
  companyId: string | undefined;
  onRead(previewed: Previewed): void;
  onClose(): void;
}

function SourceForm({ companyId, onRead, onClose }: SourceProps) {
  const [zip, setZip] = useState<File>();
  const submit = async (field: (name: string) => string) => {
    const request = { source: field("source"), subfolder: field("subfolder"), companyId };
    if (request.source) return previewOf(request);
    if (!zip) throw new Error("Say where the package is, or choose a zip.");
    if (zip.size > uploadMegabytes * 2 ** 20) {
      throw new Error(
        `${zip.name} is past the limit of ${uploadMegabytes} MB for an upload. Type its full path instead.`,
      );
    }
    return previewOf({ ...request, source: zip.name, archive: await base64Of(zip) });
  };
  return (
    <Form submitLabel="Preview" busyLabel="Reading the package…" submit={submit} onDone={onRead} onCancel={onClose}>
      <FolderField
        name="source"
        label="Package"
        optional
        placeholder="The full path of a folder or a zip, or a git URL"
        hint="It has a COMPANY.md, as those of Paperclip do. A branch or tag follows a URL after a #."
      />
      <Field label="Or upload a zip">
        <Input
          type="file"
          accept=".zip"
          className="py-1 text-muted file:mr-3 file:font-medium file:text-accent"
          onChange={({ target }) => setZip(target.files?.[0])}
        />
      </Field>
      <Field label="Subfolder (optional)" hint="For a repository or a zip that holds several packages.">
        <Input name="subfolder" spellCheck={false} />
      </Field>
    </Form>
  );
}

interface ChoicesProps extends Previewed {
  onChange(previewed: Previewed): void;
  onClose(): void;
}

function Choices({ request, preview, onChange, onClose }: ChoicesProps) {
  const company = use(CurrentCompany);
  const [, navigate] = useLocation();
  const [chosen, setChosen] = useState(request);
  const again = useMutation({ mutationFn: previewOf });
  const choose = (change: Partial<Import>) => {
    setChosen({ ...chosen, ...change });
    again.mutate({ ...chosen, ...change }, { onSuccess: onChange });
  };
  const submit = (field: (name: string) => string) =>
    withCompaniesHeld(async () => {
      const result = await importPackage({
        ...chosen,
        localPath: field("folder"),
        reportsTo: field("reportsTo"),
        digest: preview.digest,
      });
      toast(outcomeOf(result));
      chosenCompanyId.set(result.company.id ?? "");
      navigate("/org");
    });
  const collides =
    preview.items.some(({ action }) => action !== "add") || (!request.companyId && preview.company.action !== "add");
  return (
    <Form submitLabel="Import" busyLabel="Importing…" submit={submit} onDone={onClose} onCancel={onClose}>
      <div className="grid grid-cols-2 gap-3">
        {company && (
          <Field label="Into">
            <Select value={chosen.companyId ?? ""} onChange={({ target }) => choose({ companyId: target.value })}>
              <option value="">A company of its own</option>
              <option value={company.id}>{company.name}</option>
            </Select>
          </Field>
        )}
        {collides && <CollisionField value={chosen.onCollision} onChange={(onCollision) => choose({ onCollision })} />}
        <ConnectorField label="Agents that name no CLI run on" onChange={(connectorId) => choose({ connectorId })} />
        {chosen.companyId && (
          <Field label="Agents without a manager report to">
            <AgentPicker name="reportsTo" none="You" />
          </Field>
        )}
      </div>
      <FolderField
        name="folder"
        label="Folder (optional)"
        optional
        defaultValue={preview.folder}
        hint="Where the new agents work. In a git repository, each task gets its own working copy."
      />
      {again.error && <Notice tone="bad">{again.error.message}</Notice>}
      <Preview preview={preview} outdated={again.isPending || again.isError} />
    </Form>
  );
}
