import { Paperclip } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { Button } from "@/ui/Button";

interface Props extends Omit<ComponentProps<typeof Button>, "onClick"> {
  onChoose(files: File[]): void;
}

/** Opens the system's choice of files, which on a phone has its photos. */
export function AttachButton({ onChoose, ...props }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button variant="quiet" icon={Paperclip} {...props} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onChoose([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
