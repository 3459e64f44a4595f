import { Pencil } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "./Button";

interface Props extends Omit<ComponentProps<typeof Button>, "onClick"> {
  dialog(close: () => void): ReactNode;
}

export function DialogButton({ dialog, ...props }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...props} onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

export function EditButton({ name, ...props }: Props & { name: string }) {
  return <DialogButton variant="quiet" icon={Pencil} title="Edit" aria-label={`Edit ${name}`} {...props} />;
}
