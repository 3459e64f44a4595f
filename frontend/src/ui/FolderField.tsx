import { FolderOpen } from "lucide-react";
import { bridge } from "@/desktop/bridge";
import { ActionButton } from "./Action";
import { Field, Input } from "./Field";
import { useDraftChoice } from "./useDraftField";

interface Props {
  name: string;
  label?: string;
  placeholder?: string;
  hint?: string;
  defaultValue?: string;
  optional?: boolean;
  autoFocus?: boolean;
}

/** A folder's path: typed, or in the window picked in the system's dialog. */
export function FolderField({
  name,
  label = "Folder",
  placeholder,
  hint,
  defaultValue = "",
  optional,
  autoFocus,
}: Props) {
  const [path, setPath] = useDraftChoice(name, defaultValue);
  const choose = async () => {
    const chosen = await bridge?.ChooseFolder();
    if (chosen) setPath(chosen);
  };
  return (
    <Field label={label} hint={hint}>
      <div className="flex gap-2">
        <Input
          name={name}
          required={!optional}
          autoFocus={autoFocus}
          spellCheck={false}
          placeholder={placeholder ?? "The full path of a folder on this computer"}
          value={path}
          onChange={(event) => setPath(event.target.value)}
        />
        {bridge && (
          <ActionButton icon={FolderOpen} className="h-8" act={choose}>
            Choose…
          </ActionButton>
        )}
      </div>
    </Field>
  );
}
