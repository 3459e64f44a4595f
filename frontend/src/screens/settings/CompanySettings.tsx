import { toast } from "sonner";
import { changedFields } from "@/api/changedFields";
import { api, at } from "@/api/client";
import { companiesQuery } from "@/api/queries";
import { queryClient } from "@/live/connection";
import { useCompany } from "@/records/company/current";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";

export function CompanySettings() {
  const company = useCompany();
  const save = async (field: (name: string) => string) => {
    const edited = { name: field("name"), mission: field("mission"), description: field("description") };
    await api.PATCH("/companies/{id}", { ...at(company.id), body: changedFields<typeof edited>(company, edited) });
    // The form stays open, and shows the record once its draft is gone.
    await queryClient.refetchQueries({ queryKey: companiesQuery.queryKey });
    toast("Saved");
  };
  return (
    <Form draft={`company ${company.id}`} submitLabel="Save" submit={save}>
      <Field label="Name">
        <Input required name="name" defaultValue={company.name} />
      </Field>
      <Field label="Mission">
        <TextArea rows={2} placeholder="What is it working towards?" name="mission" defaultValue={company.mission} />
      </Field>
      <Field label="Description">
        <TextArea rows={2} name="description" defaultValue={company.description} />
      </Field>
    </Form>
  );
}
