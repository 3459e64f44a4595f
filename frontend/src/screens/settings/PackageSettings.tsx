import { Download, PackageOpen } from "lucide-react";
import { useState } from "react";
import { api, at } from "@/api/client";
import { saveFile } from "@/desktop/save";
import { useCompany } from "@/records/company/current";
import { ImportDialog } from "@/records/package/ImportDialog";
import { ActionButton } from "@/ui/Action";
import { DialogButton } from "@/ui/DialogButton";
import { Field, Select } from "@/ui/Field";

export function PackageSettings() {
  const company = useCompany();
  const [tasks, setTasks] = useState<"all" | "open" | "none">("all");
  const save = async () => {
    const { data } = await api.GET("/companies/{id}/package", { ...at(company.id, { tasks }), parseAs: "blob" });
    if (data) await saveFile(`${company.name.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase()}.zip`, data);
  };
  return (
    <div className="flex flex-wrap items-end gap-2">
      <Field label="Tasks in the export">
        <Select className="w-44" value={tasks} onChange={({ target }) => setTasks(target.value as typeof tasks)}>
          <option value="all">All</option>
          <option value="open">Open ones</option>
          <option value="none">None</option>
        </Select>
      </Field>
      <ActionButton icon={Download} className="h-8" act={save}>
        Export a package
      </ActionButton>
      <DialogButton
        icon={PackageOpen}
        className="ml-auto h-8"
        dialog={(close) => <ImportDialog intoCurrent onClose={close} />}
      >
        Import a package
      </DialogButton>
    </div>
  );
}
