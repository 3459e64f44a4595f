import { Download, Upload } from "lucide-react";
import { lazy, Suspense } from "react";
import { send } from "@/api/send";
import { saveFile } from "@/desktop/save";
import { useCompany } from "@/records/company/current";
import { useAction } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { DialogButton } from "@/ui/DialogButton";
import { Menu, MenuItem } from "@/ui/Menu";

const ImportDialog = lazy(() => import("./import/ImportDialog"));

export function ImportButton() {
  return (
    <DialogButton
      variant="quiet"
      icon={Upload}
      dialog={(close) => (
        <Suspense>
          <ImportDialog onClose={close} />
        </Suspense>
      )}
    >
      <span className="max-sm:sr-only">Import</span>
    </DialogButton>
  );
}

export function ExportMenu() {
  const { id, keyPrefix } = useCompany();
  const exporting = useAction(async (format: "csv" | "json") => {
    const file = await (await send(`/api/v1/companies/${id}/task-file?format=${format}`)).blob();
    // Without a byte-order mark, Excel does not read a CSV file as UTF-8.
    const saved = format === "csv" ? new Blob(["\uFEFF", file], { type: file.type }) : file;
    return saveFile(`${keyPrefix.toLowerCase()}-tasks.${format}`, saved);
  });
  return (
    <Menu
      trigger={
        <Button variant="quiet" icon={Download} aria-busy={exporting.isPending}>
          <span className="max-sm:sr-only">Export</span>
        </Button>
      }
    >
      <MenuItem onSelect={() => exporting.mutate("csv")}>All tasks as CSV</MenuItem>
      <MenuItem onSelect={() => exporting.mutate("json")}>All tasks as JSON, with comments</MenuItem>
    </Menu>
  );
}
