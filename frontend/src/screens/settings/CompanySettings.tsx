import { api, at } from "@/api/client";
import { companiesQuery } from "@/api/queries";
import { useCompany } from "@/app/company";
import { Field, Input, Select, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { statusLabel } from "@/ui/Status";
import { useEdits } from "./useEdits";

const statuses = ["active", "paused", "archived"] as const;

export function CompanySettings() {
  const company = useCompany();
  const { edits, control, saving } = useEdits(company, companiesQuery.queryKey);
  const save = () => saving(api.PATCH("/companies/{id}", { ...at(company.id), body: edits }));
  return (
    <Form submitLabel="Save" submit={save}>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">
          <Input required {...control("name")} />
        </Field>
        <Field label="Status" hint="Only an active company starts runs.">
          <Select {...control("status")}>
            {statuses.map((status) => (
              <option key={status} value={status}>
                {statusLabel(status)}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Field label="Mission">
        <TextArea rows={2} placeholder="What is it working towards?" {...control("mission")} />
      </Field>
      <Field label="Description">
        <TextArea rows={2} {...control("description")} />
      </Field>
    </Form>
  );
}
