import { useLocation } from "wouter";
import { changedFields } from "@/api/changedFields";
import { answer, api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";

/** Edits a skill, or without one writes one. */
export function SkillDialog({ skill, onClose }: { skill?: Schemas["Skill"]; onClose(): void }) {
  const company = useCompany();
  const [, navigate] = useLocation();
  const submit = async (field: (name: string) => string) => {
    const body = { name: field("name"), description: field("description"), instructions: field("instructions") };
    if (skill) await api.PATCH("/skills/{id}", { ...at(skill.id), body: changedFields<typeof body>(skill, body) });
    else navigate(`/skills/${(await answer(api.POST("/companies/{id}/skills", { ...at(company.id), body }))).id}`);
  };
  return (
    <Dialog title={skill ? `Edit ${skill.name}` : "New skill"} onClose={onClose}>
      <Form
        draft={`skill ${skill?.id ?? company.id}`}
        submitLabel={skill ? "Save" : "Add skill"}
        submit={submit}
        onDone={onClose}
        onCancel={onClose}
      >
        <Field label="Name">
          <Input name="name" required autoFocus placeholder="release-notes" defaultValue={skill?.name} />
        </Field>
        <Field label="Description" hint="What it does and when to use it. An agent picks a skill by this.">
          <TextArea name="description" required rows={2} defaultValue={skill?.description} />
        </Field>
        <Field label="Instructions">
          <TextArea
            name="instructions"
            rows={12}
            placeholder="Markdown"
            className="font-mono text-sm"
            defaultValue={skill?.instructions}
          />
        </Field>
      </Form>
    </Dialog>
  );
}
