import { Trash2 } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useStale } from "@/live/connection";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./Form";

interface Props extends Omit<ComponentProps<typeof Button>, "onClick"> {
  /** With name, it makes the question, as in "Remove Ada?". */
  verb: string;
  name: string;
  /** What follows from a yes. */
  effect: ReactNode;
  act(): Promise<unknown>;
  onDone?(): void;
}

/** A button that asks before it acts. A refusal is shown under the question. */
export function ConfirmButton({ verb, name, effect, act, onDone, disabled, ...props }: Props) {
  const [asking, setAsking] = useState(false);
  const away = useStale();
  const close = () => setAsking(false);
  const done = () => {
    close();
    onDone?.();
  };
  return (
    <>
      <Button aria-label={`${verb} ${name}`} {...props} disabled={disabled || away} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog title={`${verb} ${name}?`} onClose={close}>
          <Form submitLabel={verb} submit={act} onDone={done} onCancel={close}>
            <p>{effect}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}

export function RemoveButton(props: Omit<Props, "verb">) {
  return <ConfirmButton verb="Remove" title="Remove" variant="quiet" icon={Trash2} {...props} />;
}
