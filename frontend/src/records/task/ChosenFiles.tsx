import { X } from "lucide-react";
import { formatSize } from "@/text/format";
import { Button } from "@/ui/Button";
import { Chip } from "@/ui/Chips";

/** Files that are attached once their form is sent. */
export function ChosenFiles({ files, onChange }: { files: File[]; onChange(files: File[]): void }) {
  if (files.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-1.5">
      {files.map((file, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: every pasted image has the same name
        <Chip key={index} variable={file.name} note={formatSize(file.size)}>
          <Button
            variant="quiet"
            icon={X}
            aria-label={`Leave out ${file.name}`}
            onClick={() => onChange(files.toSpliced(index, 1))}
          />
        </Chip>
      ))}
    </div>
  );
}
