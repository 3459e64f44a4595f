import { Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import { api, at } from "@/api/client";
import { Problem } from "@/api/problem";
import { useCompany } from "@/records/company/current";
import { Dialog } from "@/ui/Dialog";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Input } from "@/ui/Field";
import { Form } from "@/ui/Form";

export function RemoveCompany() {
  const { id, name } = useCompany();
  const [, navigate] = useLocation();
  const remove = async (field: (name: string) => string) => {
    if (field("name") !== name.trim())
      throw new Problem(`That is not the company's name. Type "${name}" to remove it.`, 422, "invalid", {
        field: "name",
      });
    await api.DELETE("/companies/{id}", at(id));
    navigate("/");
  };
  const dialog = (close: () => void) => (
    <Dialog title={`Remove ${name}?`} onClose={close}>
      <Form submitLabel="Remove company" submit={remove} onCancel={close}>
        <p>Its agents, tasks, runs and transcripts are removed for good. The files in its workspaces stay.</p>
        <Field label="Type its name to confirm">
          <Input name="name" required autoFocus placeholder={name} />
        </Field>
      </Form>
    </Dialog>
  );
  return (
    <DialogButton icon={Trash2} className="self-start text-bad" dialog={dialog}>
      Remove company…
    </DialogButton>
  );
}
